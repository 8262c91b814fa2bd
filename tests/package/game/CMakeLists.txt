cmake_minimum_required(VERSION 3.25)
project(game CXX)

find_package(hitchless REQUIRED)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE hitchless::loaders)
target_compile_options(game PRIVATE -fno-exceptions -fno-rtti)
