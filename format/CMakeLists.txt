find_package(CapnProto REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(carom_codecs REQUIRED IMPORTED_TARGET GLOBAL libzstd libxxhash)

set(CAPNPC_SRC_PREFIX ${CMAKE_CURRENT_SOURCE_DIR}/trace)
set(CAPNPC_OUTPUT_DIR ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${CAPNPC_OUTPUT_DIR})
capnp_generate_cpp(schema_source schema_header trace/trace.capnp)
set_source_files_properties(${schema_source} PROPERTIES
  COMPILE_OPTIONS "-include;format/trace/capnp_shim.hpp")

carom_sources(sources .)
list(FILTER sources EXCLUDE REGEX /library/carom\\.cpp$)
add_library(carom_format STATIC ${sources} ${schema_source})
carom_configure(carom_format)
target_include_directories(carom_format SYSTEM PRIVATE ${CAPNPC_OUTPUT_DIR})
target_link_libraries(carom_format
  PUBLIC carom_core
  PRIVATE CapnProto::capnp fmt::fmt PkgConfig::carom_codecs Threads::Threads
          tomlplusplus::tomlplusplus)

# libcarom, behind the public header. It is shared, so that its users need none of the packages above.
set_target_properties(carom_core carom_format PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
add_library(carom_library SHARED library/carom.cpp)
add_library(carom::carom ALIAS carom_library)
carom_configure(carom_library)
target_link_libraries(carom_library PRIVATE carom_format)
target_link_options(carom_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map)
target_include_directories(carom_library PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(carom_library PROPERTIES
  OUTPUT_NAME carom EXPORT_NAME carom INTERFACE_COMPILE_FEATURES cxx_std_17
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
