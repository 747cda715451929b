set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_FILE_OFFSET_BITS=64)
add_compile_options(-fsigned-char) # as everywhere but on Linux for ARM
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wno-missing-field-initializers
                    "$<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes;-Wstrict-prototypes>"
                    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fvisibility-inlines-hidden>")
# No fused multiply-add, so that every kernel rounds alike. The other two let loops vectorise and
# change no value.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
# gcc 12 would fuse outer iterations of the kernels' loops, and then fail to vectorise them.
add_compile_options($<$<C_COMPILER_ID:GNU>:-fno-loop-unroll-and-jam>)

if(RETINO_WERROR)
  add_compile_options(-Werror)
endif()
if(RETINO_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(RETINO_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
  add_compile_definitions(RT_SANITIZE_ADDRESS)
endif()
option(RETINO_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
if(RETINO_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()
