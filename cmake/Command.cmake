# The command: a module that does the work, and the program that loads it.
retino_sources(command_sources GLOB cli/*.c cli/commands/*.c src/platform/command/console_*.c)
add_library(retino_command SHARED ${command_sources})
target_include_directories(retino_command PRIVATE src/platform/command)
target_compile_definitions(retino_command PRIVATE RETINO_COMMAND_EXPORT=${export_attribute})
target_link_libraries(retino_command PRIVATE retino_shared $<$<PLATFORM_ID:Linux>:m>)
set_target_properties(retino_command PROPERTIES PREFIX "")

retino_sources(launcher_sources GLOB src/platform/command/launcher_*.c)
add_executable(retino ${launcher_sources})
add_dependencies(retino retino_command)
target_compile_definitions(retino PRIVATE COMMAND_MODULE="$<TARGET_FILE_NAME:retino_command>")
target_link_libraries(retino PRIVATE ${CMAKE_DL_LIBS} ${launcher_flags})

if(WIN32) # which looks for libraries beside the program
  set(module_folder ${CMAKE_INSTALL_BINDIR})
else()
  set(module_folder ${CMAKE_INSTALL_LIBDIR}/retino)
  file(RELATIVE_PATH to_module /${CMAKE_INSTALL_BINDIR} /${module_folder})
  set_target_properties(retino PROPERTIES BUILD_RPATH ${PROJECT_BINARY_DIR}
                        INSTALL_RPATH ${own_folder}/${to_module})
  if(SKBUILD)
    set_target_properties(retino_command PROPERTIES INSTALL_RPATH ${own_folder}/../retino)
  else()
    set_target_properties(retino_command PROPERTIES INSTALL_RPATH ${own_folder}/..)
  endif()
endif()
if(RETINO_SANITIZE OR RETINO_SANITIZE_THREADS)
  # The sanitisers call dlopen() themselves, and only the older kind of search path holds for that.
  target_link_options(retino PRIVATE LINKER:--disable-new-dtags)
endif()
