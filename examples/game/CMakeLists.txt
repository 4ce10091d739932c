# A game on an installed carom and SFML:
#   cmake -S examples/game -B game && cmake --build game && game/bricks game.carom
cmake_minimum_required(VERSION 3.22)
project(bricks LANGUAGES CXX)

find_package(carom 1.0 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sfml REQUIRED IMPORTED_TARGET sfml-graphics sfml-window sfml-system)

add_executable(bricks bricks.cpp)
target_link_libraries(bricks PRIVATE carom::carom PkgConfig::sfml)
