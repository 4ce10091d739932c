# Without CAROM_FUZZ the targets are only compiled, which keeps them from going stale.
foreach(name trace chunk scene)
  if(CAROM_FUZZ)
    add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT ${name}_fuzzer.cpp)
    target_compile_options(${name}_fuzzer PRIVATE -O0)
  endif()
  carom_configure(${name}_fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE carom_format)
endforeach()

add_executable(unseal EXCLUDE_FROM_ALL unseal.cpp)
carom_configure(unseal)
target_link_libraries(unseal PRIVATE carom_format)

# No fuzzer links the simulator, whose unrolled kernels take minutes to compile with sanitizers.
if(CAROM_FUZZ)
  get_target_property(unused carom_core SOURCES)
  list(FILTER unused EXCLUDE REGEX "/core/(\\./)?(history|numbers|scene)/")
  set_source_files_properties(${unused} TARGET_DIRECTORY carom_core
    PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
endif()
