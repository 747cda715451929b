# The command's manual and completion, and the Debian package.
add_custom_command(
  OUTPUT retino.1.gz DEPENDS retino packaging/write_manual.sh
  COMMAND sh ${PROJECT_SOURCE_DIR}/packaging/write_manual.sh $<TARGET_FILE:retino> > retino.1
  COMMAND gzip -9nf retino.1)
add_custom_target(manual ALL DEPENDS retino.1.gz)
install(FILES ${PROJECT_BINARY_DIR}/retino.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash RENAME retino
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES LICENSE RENAME copyright TYPE DOC)
install(DIRECTORY docs/ TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The retino developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A C library and a command for layouts, embeddings and maps.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, ffmpeg")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, dataset-fashion-mnist")
include(CPack)
