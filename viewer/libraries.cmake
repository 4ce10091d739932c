# Finds the viewer's libraries, and sets `missing` to the names of those that are not there.

find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

find_package(OpenGL QUIET)
find_package(X11 QUIET)
pkg_check_modules(carom_fonts QUIET IMPORTED_TARGET GLOBAL fontconfig freetype2)
pkg_check_modules(carom_png QUIET IMPORTED_TARGET GLOBAL libpng)
# SFML 3 renamed its CMake components and targets, but not these.
pkg_check_modules(carom_sfml QUIET IMPORTED_TARGET GLOBAL sfml-graphics>=2.5 sfml-window sfml-system)

# Debian describes Dear ImGui for pkg-config, and conda-forge for CMake.
find_package(imgui CONFIG QUIET)
if(NOT imgui_FOUND)
  pkg_check_modules(carom_imgui QUIET IMPORTED_TARGET GLOBAL imgui>=1.86)
  if(carom_imgui_FOUND)
    add_library(imgui::imgui ALIAS PkgConfig::carom_imgui)
  endif()
endif()

set(missing)
macro(expect_library target name)
  if(NOT TARGET ${target})
    list(APPEND missing "${name}")
  endif()
endmacro()
expect_library(PkgConfig::carom_sfml "SFML 2.5 or later")
expect_library(imgui::imgui "Dear ImGui 1.86 or later")
expect_library(OpenGL::GL OpenGL)
expect_library(X11::X11 X11)
expect_library(PkgConfig::carom_fonts "fontconfig and FreeType")
expect_library(PkgConfig::carom_png libpng)
list(JOIN missing ", " missing)
