# hash_runs with the engine alone, as tests/determinism/run builds it with each compiler.
cmake_minimum_required(VERSION 3.22)
project(carom_determinism LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
include(${root}/cmake/targets.cmake)

carom_sources(sources ${root}/core)
list(FILTER sources EXCLUDE REGEX "/core/((audit|measure|trust)/[^/]*|base/(parallel|ordered_tasks)\\.cpp)$")
add_executable(hash_runs hash_runs.cpp ${sources})
carom_configure(hash_runs)
target_include_directories(hash_runs PRIVATE ${root})

if(CMAKE_CROSSCOMPILING)
  target_sources(hash_runs PRIVATE serial.cpp)
  target_compile_definitions(hash_runs PRIVATE HWY_COMPILE_ONLY_STATIC)
  target_link_options(hash_runs PRIVATE -static)
else()
  find_package(hwy REQUIRED)
  find_package(TBB REQUIRED)
  target_sources(hash_runs PRIVATE ${root}/core/base/parallel.cpp)
  target_link_libraries(hash_runs PRIVATE hwy::hwy TBB::tbb)
endif()
