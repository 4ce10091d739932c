find_package(CapnProto REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(carom_codecs REQUIRED IMPORTED_TARGET GLOBAL libzstd libxxhash)

carom_sources(sources .)
add_library(carom_format STATIC ${sources})
carom_configure(carom_format)
target_link_libraries(carom_format
  PUBLIC carom_core
  PRIVATE CapnProto::capnp fmt::fmt PkgConfig::carom_codecs Threads::Threads
          tomlplusplus::tomlplusplus)
