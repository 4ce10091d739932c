find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(test_paths STATIC paths.cpp)
carom_configure(test_paths)
target_compile_definitions(test_paths PRIVATE
  CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CAROM_PROGRAM="$<$<BOOL:${CAROM_TOOLS}>:$<TARGET_FILE:carom>>")

# Makes the program `folder`_tests of the sources in that folder, linked with the libraries named.
function(carom_tests folder)
  string(REPLACE "/" "_" name ${folder}_tests)
  carom_sources(sources ${folder})
  if(NOT sources)
    return()
  endif()
  add_executable(${name} ${sources})
  carom_configure(${name})
  # Tests are slow to compile and quick to run.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${ARGN} test_paths GTest::gmock_main rapidcheck)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST
    PROPERTIES TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

carom_tests(core carom_core hwy::hwy TBB::tbb)
carom_tests(format carom_format TBB::tbb)
carom_tests(library carom::carom)

if(CAROM_TOOLS)
  carom_tests(tools carom_tools)
  add_dependencies(tools_tests programs)
endif()

# For `.ci/run races`: the tests of what threads share, on plain threads.
add_executable(race_tests EXCLUDE_FROM_ALL races/plain_threads.cpp
  core/engine/parallel_loop_test.cpp format/threads_test.cpp format/trace/support.cpp)
carom_configure(race_tests)
target_link_libraries(race_tests PRIVATE carom_format TBB::tbb GTest::gmock_main)

# For tests/determinism/run.
add_executable(dump_traces determinism/dump_traces.cpp)
add_executable(hash_runs determinism/hash_runs.cpp)
carom_configure(dump_traces)
carom_configure(hash_runs)
target_link_libraries(dump_traces PRIVATE carom_format)
target_link_libraries(hash_runs PRIVATE carom_core hwy::hwy)
if(TARGET carom-view AND TARGET carom)
  find_package(X11 REQUIRED)
  carom_tests(viewer carom_viewer_paint PkgConfig::carom_png X11::X11)
  add_dependencies(viewer_tests carom carom-view)
endif()

# tests/install/run builds these outside the tree. Here they are only compiled, to be linted too.
add_library(install_consumer OBJECT install/consumer/main.cpp)
carom_configure(install_consumer)
target_link_libraries(install_consumer PRIVATE carom::carom)
if(TARGET carom-view)
  add_library(example_game OBJECT ../examples/game/bricks.cpp)
  carom_configure(example_game)
  target_link_libraries(example_game PRIVATE carom::carom PkgConfig::carom_sfml)
endif()
