set(version_script ${PROJECT_SOURCE_DIR}/cmake/retino.map)
target_link_options(retino_shared PRIVATE LINKER:--version-script=${version_script})
set_property(TARGET retino_shared APPEND PROPERTY LINK_DEPENDS ${version_script})
