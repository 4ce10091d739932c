# The command line of both programs.
find_package(CLI11 REQUIRED)

carom_sources(sources .)
add_library(carom_cli STATIC ${sources})
carom_configure(carom_cli)
# Nothing in it is hot, and CLI11 is slow to optimise.
target_compile_options(carom_cli PRIVATE -O1)
target_link_libraries(carom_cli PUBLIC carom_format PRIVATE CLI11::CLI11)
