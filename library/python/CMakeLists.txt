# carom._native. With pip it goes into the wheel; otherwise the whole package is laid out in
# python/carom of the build folder.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(carom_python NO_EXTRAS arrays.cpp keys.cpp native.cpp)
carom_configure(carom_python)
target_compile_definitions(carom_python PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom_python PRIVATE carom::carom)
set(package ${PROJECT_BINARY_DIR}/python/carom)
# The path lets a module that was built in a conda environment find its libraries there.
set_target_properties(carom_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  install(TARGETS carom_python DESTINATION carom)
else()
  file(GLOB modules CONFIGURE_DEPENDS carom/*.py*)
  file(MAKE_DIRECTORY ${package})
  foreach(module ${modules})
    configure_file(${module} ${package}/ COPYONLY)
  endforeach()
endif()
