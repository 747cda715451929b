include(CMakePackageConfigHelpers)

install(TARGETS retino_shared retino_static EXPORT retino_targets)
install(DIRECTORY include/retino TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(TARGET retino)
  install(TARGETS retino)
  install(TARGETS retino_command LIBRARY DESTINATION ${module_folder})
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/retino)
install(EXPORT retino_targets NAMESPACE retino:: FILE retinoConfig.cmake
        DESTINATION ${package_folder})
# A program written against one release works with every later one.
write_basic_package_version_file(retinoConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/retinoConfigVersion.cmake DESTINATION ${package_folder})

# Paths are relative to the .pc file, so that `cmake --install --prefix` works.
file(RELATIVE_PATH pc_to_includes ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN RETINO_DEPENDENCY_FLAGS " " private_libraries)
configure_file(cmake/retino.pc.in retino.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/retino.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
