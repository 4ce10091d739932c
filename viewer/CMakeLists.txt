find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenGL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(SFML 2.5 REQUIRED COMPONENTS graphics window system)
find_package(Threads REQUIRED)
find_package(X11 REQUIRED)
pkg_check_modules(carom_imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)
pkg_check_modules(carom_stb REQUIRED IMPORTED_TARGET GLOBAL stb)
include(GNUInstallDirs)

# Playback, camera, picking, trails and statistics. It draws nothing.
carom_sources(sources source state)
add_library(carom_viewer_state STATIC ${sources})
carom_configure(carom_viewer_state)
target_link_libraries(carom_viewer_state PUBLIC carom_format Threads::Threads PRIVATE fmt::fmt)

# Pictures in memory and in files. It needs no display.
carom_sources(sources movie paint)
add_library(carom_viewer_paint STATIC ${sources})
carom_configure(carom_viewer_paint)
target_link_libraries(carom_viewer_paint
  PUBLIC carom_viewer_state
  PRIVATE fmt::fmt PkgConfig::carom_stb)

carom_sources(sources window)
add_library(carom_viewer_window STATIC ${sources})
carom_configure(carom_viewer_window)
target_link_libraries(carom_viewer_window
  PUBLIC carom_viewer_paint
  PRIVATE fmt::fmt OpenGL::GL PkgConfig::carom_imgui sfml-graphics X11::X11)

add_executable(carom-view main.cpp options.cpp)
carom_configure(carom-view)
target_compile_definitions(carom-view PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom-view PRIVATE carom_viewer_window CLI11::CLI11 fmt::fmt)
# Nothing in it is hot, and it is the slowest to optimise.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O1)

if(TARGET programs)
  add_dependencies(programs carom-view)
endif()
install(TARGETS carom-view DESTINATION ${CMAKE_INSTALL_BINDIR})
