cmake_minimum_required(VERSION 3.22)

file(STRINGS include/retino/base.h version_line REGEX "define RETINO_VERSION")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(retino VERSION ${version} LANGUAGES C
        DESCRIPTION "Finds where the columns of a table lie, and draws its rows as images")

option(RETINO_WITH_FILES "File formats, model files and the command; off leaves the core" ON)
option(RETINO_WITH_FIGURES "Figures, through cairo" ON)
option(RETINO_WITH_HDF5 "HDF5, .h5ad and MATLAB 7.3 files" ON)
option(RETINO_WITH_MATLAB "Older MATLAB files, through matio" ON)

option(RETINO_WITH_TIFF "TIFF pictures" ON)
option(RETINO_WITH_SOUND "Sound and spectrograms" ON)
option(RETINO_FUZZ "Build the fuzzers with clang's libFuzzer" OFF)
option(RETINO_TESTS "Build the C tests" OFF)
option(RETINO_WERROR "Treat warnings as errors" OFF)
option(RETINO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(RETINO_WITH_FILES)
  enable_language(CXX) # for the shim over fast_float
endif()

include(GNUInstallDirs)
include(cmake/Flags.cmake)
include(cmake/Dependencies.cmake)

set(folders core kernels numeric stats manifold som layout)
if(RETINO_WITH_FILES)
  list(APPEND folders io model report)
endif()
set(sources "")
foreach(folder IN LISTS folders)
  file(GLOB found CONFIGURE_DEPENDS src/${folder}/*.c src/${folder}/*.cpp)
  list(APPEND sources ${found})
endforeach()
if(RETINO_WITH_FIGURES)
  list(FILTER sources EXCLUDE REGEX "/without_cairo\\.c$")
else()
  list(FILTER sources EXCLUDE REGEX "/src/report/strips\\.c$")
endif()

foreach(format HDF5 MATLAB TIFF SOUND)
  string(TOLOWER ${format} prefix)
  if(RETINO_WITH_${format})
    set_property(SOURCE src/io/left_out.c APPEND PROPERTY COMPILE_DEFINITIONS RT_WITH_${format})
  else()
    list(FILTER sources EXCLUDE REGEX "/src/io/${prefix}[a-z_]*\\.c$")
  endif()
endforeach()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Without this, gcc 12 moves the kernels' sums in and out of registers and halves their speed.
  set(no_pre $<$<C_COMPILER_ID:GNU>:-fno-tree-pre>)
  set_source_files_properties(src/kernels/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;${no_pre}")
  set_source_files_properties(src/kernels/avx512.c PROPERTIES COMPILE_OPTIONS
                              "-mavx512bw;-mavx512vnni;-mprefer-vector-width=512;${no_pre}")
else()
  list(FILTER sources EXCLUDE REGEX "/avx[0-9]+\\.c$")
endif()

add_library(retino_objects OBJECT ${sources})
target_include_directories(retino_objects PRIVATE include src)
target_include_directories(retino_objects SYSTEM PRIVATE ${RETINO_DEPENDENCY_INCLUDES})

add_library(retino_shared SHARED $<TARGET_OBJECTS:retino_objects>)
add_library(retino_static STATIC $<TARGET_OBJECTS:retino_objects>)
set_target_properties(retino_shared PROPERTIES EXPORT_NAME retino VERSION ${version} SOVERSION 0)
set_target_properties(retino_static PROPERTIES EXPORT_NAME static)
foreach(library retino_shared retino_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME retino LINKER_LANGUAGE C)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${RETINO_DEPENDENCY_FLAGS})
endforeach()

if(RETINO_WITH_FILES)
  file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
  add_executable(retino ${command_sources})
  target_link_libraries(retino PRIVATE retino_static)
  set_target_properties(retino PROPERTIES LINKER_LANGUAGE C)
endif()

include(cmake/Install.cmake)

if(RETINO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
