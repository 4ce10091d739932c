cmake_minimum_required(VERSION 3.22)
# Cap'n Proto's package runs C compiler checks, so C is enabled too.
project(carom VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Deterministic record and replay of 2D collisions")

option(CAROM_VIEWER "Build carom-view, which needs SFML and Dear ImGui" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_WERROR "Treat compiler warnings as errors" OFF)
option(CAROM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(cmake/targets.cmake)

add_subdirectory(core)
foreach(folder format tools)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
if(CAROM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
