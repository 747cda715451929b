# All that the build does differently for a system or a processor. A source that ends in the name of
# one is compiled only for that one.
if(WIN32)
  set(system windows)
  set(system_flags -lws2_32 -lpsapi -liphlpapi -luserenv -ldbghelp -lole32 -lshell32 -lshlwapi)
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=0 _USE_MATH_DEFINES)
  set(export_attribute "__declspec(dllexport)")
  set(launcher_flags -municode)
  add_compile_options(-Wno-missing-braces) # of libuv's initialisers
elseif(APPLE)
  set(system posix macos)
  add_compile_definitions(_DARWIN_C_SOURCE)
  set(own_folder @loader_path)
else()
  set(system posix linux)
  set(system_flags -lm -lpthread -ldl)
  add_compile_definitions(_GNU_SOURCE)
  add_link_options(-Wl,--as-needed)
  set(own_folder $ORIGIN)
  set(version_script ${PROJECT_SOURCE_DIR}/cmake/retino.map)
endif()
if(NOT WIN32)
  set(export_attribute "__attribute__((visibility(\"default\")))")
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(processor x86 avx2 avx512)
  # Without this, gcc 12 moves the kernels' sums in and out of registers and halves their speed.
  set(no_pre $<$<C_COMPILER_ID:GNU>:-fno-tree-pre>)
  set(wide $<$<AND:$<C_COMPILER_ID:Clang>,$<VERSION_GREATER_EQUAL:$<C_COMPILER_VERSION>,18>,$<VERSION_LESS:$<C_COMPILER_VERSION>,21>>:-mevex512>)
  set_source_files_properties(src/kernels/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;${no_pre}")
  set_source_files_properties(src/kernels/avx512.c PROPERTIES COMPILE_OPTIONS
                              "-mavx512bw;-mavx512vnni;-mprefer-vector-width=512;${no_pre};${wide}")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(processor neon dotprod)
  if(NOT APPLE) # whose processors all have it
    set_source_files_properties(src/kernels/dotprod.c PROPERTIES COMPILE_OPTIONS
                                $<IF:$<C_COMPILER_ID:GNU>,-march=armv8.2-a+dotprod,-mcpu=generic+dotprod>)
  endif()
endif()

set(other_platforms posix linux macos windows x86 avx2 avx512 neon dotprod)
list(REMOVE_ITEM other_platforms ${system} ${processor})
list(JOIN other_platforms | other_platforms)

# retino_sources(VARIABLE GLOB|GLOB_RECURSE PATTERNS...)
function(retino_sources variable glob)
  file(${glob} found CONFIGURE_DEPENDS ${ARGN})
  list(FILTER found EXCLUDE REGEX "[/_](${other_platforms})\\.c$")
  set(${variable} ${found} PARENT_SCOPE)
endfunction()
