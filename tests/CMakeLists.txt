find_library(cmocka cmocka HINTS ${RETINO_LIBRARY_PREFIX}/lib REQUIRED)

add_library(test_support STATIC support/support.c)
target_include_directories(test_support PUBLIC support ${PROJECT_SOURCE_DIR}/src)
target_include_directories(test_support SYSTEM PUBLIC ${RETINO_DEPENDENCY_INCLUDES})
target_link_libraries(test_support PUBLIC retino_static ${cmocka})

# A test that cannot run on this machine exits with 77.
function(retino_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT $<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,1200,120> SKIP_RETURN_CODE 77)
endfunction()

retino_sources(test_sources GLOB */test_*.c)
# These need glibc, the GNU linker and quick forks.
set(is_native_linux OFF)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING AND RETINO_WITH_FILES)
  set(is_native_linux ON)
else()
  list(FILTER test_sources EXCLUDE REGEX "/memory/|/test_fork")
endif()
if(CMAKE_CROSSCOMPILING_EMULATOR MATCHES qemu) # under which a program cannot start its own kind
  list(FILTER test_sources EXCLUDE REGEX /test_process)
endif()
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  if(name STREQUAL test_kernels)
    list(REMOVE_ITEM processor x86)
    foreach(kernel portable ${processor})
      retino_add_test(${name}_${kernel} ${name} ${kernel})
    endforeach()
  elseif(RETINO_SANITIZE OR NOT name STREQUAL test_sanitiser)
    retino_add_test(${name} ${name})
  endif()
endforeach()

if(neon IN_LIST processor)
  add_executable(arm_kernels EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/arm_kernels.c)
  target_link_libraries(arm_kernels PRIVATE test_support)
endif()

if(NOT is_native_linux)
  return()
endif()

# The linker hands the library's calls of these to tests/memory/failing_allocator.c.
target_sources(test_out_of_memory PRIVATE memory/failing_allocator.c)
foreach(function malloc calloc realloc free mmap64 munmap)
  target_link_options(test_out_of_memory PRIVATE LINKER:--wrap=${function})
endforeach()
target_compile_definitions(test_out_of_memory PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

# With libFuzzer this searches for faults; without, it replays the inputs that once showed one.
add_executable(fuzz_files fuzz/fuzz_files.c fuzz/zip_members.c)
target_link_libraries(fuzz_files PRIVATE retino_static)
if(RETINO_FUZZ)
  target_link_options(fuzz_files PRIVATE -fsanitize=fuzzer)
else()
  target_sources(fuzz_files PRIVATE fuzz/replay.c)
endif()
file(GLOB found_inputs CONFIGURE_DEPENDS fuzz/found/*)
retino_add_test(fuzz_replay fuzz_files ${found_inputs})
