find_package(benchmark REQUIRED)

# A program of its own, since it needs a display.
carom_sources(sources .)
add_executable(carom-frame-bench ${sources})
carom_configure(carom-frame-bench)
target_link_libraries(carom-frame-bench PRIVATE carom_viewer_window benchmark::benchmark)
