# Cross-builds with zig, which is clang with the headers of all three systems. packaging/cross/target.sh
# sets the variables of the environment.
set(CMAKE_SYSTEM_NAME $ENV{TARGET_SYSTEM})
set(CMAKE_SYSTEM_PROCESSOR $ENV{TARGET_PROCESSOR})
if(CMAKE_SYSTEM_NAME STREQUAL Darwin)
  set(CMAKE_SYSTEM_VERSION 22.4.0) # of macOS 13.3; CMake takes no version for one without @rpath
endif()
set(CMAKE_C_COMPILER $ENV{TARGET_TOOLS}/cc)
set(CMAKE_CXX_COMPILER $ENV{TARGET_TOOLS}/c++)
set(CMAKE_RC_COMPILER $ENV{TARGET_TOOLS}/rc)
set(CMAKE_AR $ENV{TARGET_TOOLS}/ar CACHE FILEPATH "")
set(CMAKE_RANLIB $ENV{TARGET_TOOLS}/ranlib CACHE FILEPATH "")
# Everything is linked with the search path that it is installed with, so none is edited later.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_NAME_TOOL /bin/false CACHE FILEPATH "")
set(CMAKE_CROSSCOMPILING_EMULATOR $ENV{TARGET_EMULATOR})

# zig would take its own iconv.h before that of the prefix, which goes with the library there.
file(MAKE_DIRECTORY $ENV{TARGET_TOOLS}/include)
file(CREATE_LINK $ENV{TARGET_PREFIX}/include/iconv.h $ENV{TARGET_TOOLS}/include/iconv.h SYMBOLIC)
set(CMAKE_C_FLAGS_INIT -I$ENV{TARGET_TOOLS}/include)

set(CMAKE_FIND_ROOT_PATH $ENV{TARGET_PREFIX})
set(CMAKE_PREFIX_PATH $ENV{TARGET_PREFIX})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
