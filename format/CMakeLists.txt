find_package(CapnProto REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(carom_codecs REQUIRED IMPORTED_TARGET GLOBAL libzstd libxxhash libutf8proc)

set(CAPNPC_SRC_PREFIX ${CMAKE_CURRENT_SOURCE_DIR}/trace)
set(CAPNPC_OUTPUT_DIR ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${CAPNPC_OUTPUT_DIR})
capnp_generate_cpp(schema_source schema_header trace/trace.capnp)
set_source_files_properties(${schema_source} PROPERTIES
  COMPILE_OPTIONS "-include;format/trace/capnp_shim.hpp")

carom_sources(sources .)
add_library(carom_format STATIC ${sources} ${schema_source})
carom_configure(carom_format)
target_include_directories(carom_format SYSTEM PRIVATE ${CAPNPC_OUTPUT_DIR})
target_link_libraries(carom_format
  PUBLIC carom_core
  PRIVATE CapnProto::capnp FastFloat::fast_float fmt::fmt Iconv::Iconv PkgConfig::carom_codecs
          Threads::Threads)
if(CAROM_LIBCXX)
  target_include_directories(carom_format SYSTEM PRIVATE
    $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  target_link_libraries(carom_format PRIVATE tomlplusplus::tomlplusplus)
endif()
