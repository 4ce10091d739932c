find_package(benchmark REQUIRED)
find_package(OpenGL REQUIRED)
find_package(SFML 2.5 REQUIRED COMPONENTS graphics)

# A program of its own, since it needs a display.
carom_sources(sources .)
add_executable(carom-frame-bench ${sources})
carom_configure(carom-frame-bench)
target_link_libraries(carom-frame-bench
  PRIVATE carom_viewer_window benchmark::benchmark OpenGL::GL sfml-graphics)
