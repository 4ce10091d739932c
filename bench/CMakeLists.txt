find_package(benchmark REQUIRED)
find_package(box2d REQUIRED)
find_package(fmt REQUIRED)

# The baseline is stated at -O2, whatever the build type.
add_executable(yardstick yardstick.cpp)
carom_configure(yardstick)
target_compile_options(yardstick PRIVATE -O2)

add_library(carom_workloads STATIC workloads.cpp reference.cpp scratch_folder.cpp)
carom_configure(carom_workloads)
target_link_libraries(carom_workloads PUBLIC carom_format)

carom_sources(sources micro)
add_executable(carom-microbench ${sources})
carom_configure(carom-microbench)
target_link_libraries(carom-microbench PRIVATE carom_workloads carom_tools benchmark::benchmark_main)

carom_sources(sources table)
add_executable(carom-bench ${sources})
carom_configure(carom-bench)
# It only waits for what it measures.
target_compile_options(carom-bench PRIVATE -O1)
target_compile_definitions(carom-bench PRIVATE
  CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CAROM_BINARY_DIR="${PROJECT_BINARY_DIR}"
  CAROM_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
  CAROM_PROGRAM="$<TARGET_FILE:carom>"
  CAROM_PYTHON_PROGRAM="${Python_EXECUTABLE}"
  CAROM_YARDSTICK="$<TARGET_FILE:yardstick>")
target_link_libraries(carom-bench PRIVATE carom_workloads box2d::box2d fmt::fmt)
add_dependencies(carom-bench carom yardstick)
if(TARGET carom_python)
  add_dependencies(carom-bench carom_python)
endif()

if(TARGET carom-view)
  add_subdirectory(viewer)
endif()
