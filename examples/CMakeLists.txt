cmake_minimum_required(VERSION 3.22)
project(retino_examples C)

find_package(retino 0.1 REQUIRED)
set(RETINO_LIBRARY retino::retino CACHE STRING "retino::retino or retino::static")

add_executable(fit_array fit_array.c)
target_link_libraries(fit_array PRIVATE ${RETINO_LIBRARY})
