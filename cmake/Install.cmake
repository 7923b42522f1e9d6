# Installs the library: its headers, a CMake package and a pkg-config file. It is included from
# src/, because the targets of the library's dependencies are only visible there.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The library is static, so whoever links it must link its dependencies too.
set(find_dependencies "")
set(link_flags "")
get_target_property(dependencies vivace LINK_LIBRARIES)
list(REMOVE_DUPLICATES dependencies)
list(FILTER dependencies EXCLUDE REGEX "BUILD_INTERFACE")
foreach(dependency IN LISTS dependencies)
  if(dependency MATCHES "^(.+)::")
    string(APPEND find_dependencies "find_dependency(${CMAKE_MATCH_1})\n")
  endif()
  if(dependency STREQUAL "Threads::Threads")
    string(APPEND link_flags " -pthread")
  elseif(TARGET ${dependency})
    string(APPEND link_flags " $<TARGET_LINKER_FILE:${dependency}>")
  elseif(IS_ABSOLUTE ${dependency})
    string(APPEND link_flags " ${dependency}")
  else()
    string(APPEND link_flags " -l${dependency}")
  endif()
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vivace)
install(TARGETS vivace EXPORT vivace INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/vivace TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(EXPORT vivace NAMESPACE vivace:: FILE vivace-targets.cmake DESTINATION ${package_folder})

set(config ${CMAKE_CURRENT_BINARY_DIR}/vivace-config)
configure_file(${CMAKE_CURRENT_LIST_DIR}/vivace-config.cmake.in ${config}.cmake @ONLY)
write_basic_package_version_file(${config}-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${config}.cmake ${config}-version.cmake DESTINATION ${package_folder})

# Paths start from the file's own folder, so that `cmake --install --prefix` works.
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>/vivace.pc CONTENT "\
libdir=\${pcfiledir}/..
includedir=\${libdir}/${include_from_lib}

Name: vivace
Description: ${PROJECT_DESCRIPTION}
Version: ${PROJECT_VERSION}
Cflags: -I\${includedir}
Libs: -L\${libdir} -lvivace${link_flags}
")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>/vivace.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
