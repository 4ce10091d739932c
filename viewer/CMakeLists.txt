include(GNUInstallDirs)
include(libraries.cmake)
set(CAROM_VIEWER_LACKS "${missing}" CACHE INTERNAL "For ./dev to tell")
if(missing AND CAROM_VIEWER STREQUAL AUTO)
  return()
elseif(missing)
  message(FATAL_ERROR "The viewer needs ${missing}. With -DCAROM_VIEWER=OFF all else is built.")
endif()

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
  PRIVATE fmt::fmt PkgConfig::carom_fonts PkgConfig::carom_png)

carom_sources(sources window)
add_library(carom_viewer_window STATIC ${sources})
carom_configure(carom_viewer_window)
target_link_libraries(carom_viewer_window
  PUBLIC carom_viewer_paint imgui::imgui OpenGL::GL PkgConfig::carom_sfml
  PRIVATE fmt::fmt X11::X11)

add_executable(carom-view main.cpp options.cpp)
carom_configure(carom-view)
target_compile_definitions(carom-view PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom-view PRIVATE carom_cli carom_viewer_window fmt::fmt)

if(TARGET programs)
  add_dependencies(programs carom-view)
endif()
install(TARGETS carom-view DESTINATION ${CMAKE_INSTALL_BINDIR})
