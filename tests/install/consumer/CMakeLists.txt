# A project of a user, which tests/install/run builds outside the tree.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(CAROM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(carom GIT_REPOSITORY ${CAROM_GIT_URL} GIT_TAG ${CAROM_GIT_TAG})
  FetchContent_MakeAvailable(carom)
else()
  find_package(carom 1.0 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE carom::carom)
