# Builds a library that is only a few C files, and whose own build cannot cross-compile or would
# build much more. NAME is the library's, and FILES and HEADERS are patterns.
cmake_minimum_required(VERSION 3.22)
project(plain C)

file(GLOB files ${FILES})
file(GLOB headers ${HEADERS})
add_library(${NAME} STATIC ${files})
foreach(header IN LISTS headers)
  cmake_path(GET header PARENT_PATH folder)
  target_include_directories(${NAME} PRIVATE ${folder})
endforeach()
install(TARGETS ${NAME})
install(FILES ${headers} TYPE INCLUDE)
