# libcarom, behind the installed header. It is shared, so that its users need none of the packages
# that core and format link. A wheel has it inside its extension module.
set_target_properties(carom_core carom_format PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
set(linkage SHARED)
if(SKBUILD AND CAROM_PYTHON)
  set(linkage STATIC)
endif()
add_library(carom_library ${linkage} bridge.cpp progress.cpp scene.cpp trace.cpp world.cpp)
add_library(carom::carom ALIAS carom_library)
carom_configure(carom_library)
target_link_libraries(carom_library PRIVATE carom_format)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_link_options(carom_library PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
target_include_directories(carom_library PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(carom_library PROPERTIES
  POSITION_INDEPENDENT_CODE ON OUTPUT_NAME carom EXPORT_NAME carom INTERFACE_COMPILE_FEATURES cxx_std_17
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(CAROM_PYTHON)
  add_subdirectory(python)
endif()
