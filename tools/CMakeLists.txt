find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GNUInstallDirs)

carom_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/(main|cli/[^/]*)\\.cpp$")
add_library(carom_tools STATIC ${sources})
carom_configure(carom_tools)
target_compile_definitions(carom_tools PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom_tools
  PUBLIC carom_cli
  PRIVATE PkgConfig::carom_codecs fmt::fmt nlohmann_json::nlohmann_json)
# Nothing in these is hot, and they are the slowest to optimise.
set_source_files_properties(
  grading/key.cpp grading/report.cpp measuring/report.cpp trace_summary.cpp trust_report.cpp
  PROPERTIES COMPILE_OPTIONS -O1)

add_executable(carom main.cpp)
carom_configure(carom)
target_link_libraries(carom PRIVATE carom_tools)

# What `./dev build` builds. The viewer adds itself.
add_custom_target(programs)
add_dependencies(programs carom)

install(TARGETS carom)

if(NOT CMAKE_CROSSCOMPILING)
  set(generated ${CMAKE_CURRENT_BINARY_DIR})
  add_custom_command(OUTPUT carom.1 carom.bash
    COMMAND carom manual > carom.1
    COMMAND carom completion > carom.bash
    DEPENDS carom
    COMMENT "Writing the manual page and bash completion")
  add_custom_target(carom_manual ALL DEPENDS carom.1 carom.bash)
  add_dependencies(programs carom_manual)
  install(FILES ${generated}/carom.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${generated}/carom.bash RENAME carom
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
