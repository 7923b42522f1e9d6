# Installs the man page and the shell completions, which `program` writes itself, under `share`.
function(vivace_install_manual program name share)
  if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    return()
  endif()
  set(kinds man bash zsh fish)
  set(files man/man1/${name}.1 bash-completion/completions/${name} zsh/site-functions/_${name}
            fish/vendor_completions.d/${name}.fish)
  set(outputs "")
  foreach(kind file IN ZIP_LISTS kinds files)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/share/${file})
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/share/${folder})
    add_custom_command(OUTPUT ${output} COMMAND ${program} --generate ${kind} > ${output}
                       DEPENDS ${program} VERBATIM)
    install(FILES ${output} DESTINATION ${share}/${folder})
    list(APPEND outputs ${output})
  endforeach()
  add_custom_target(${name}-manual ALL DEPENDS ${outputs})
endfunction()

# Installs each of the programs that this build has.
function(vivace_install_programs)
  include(GNUInstallDirs)
  foreach(program IN LISTS ARGN)
    if(TARGET ${program})
      # Libraries outside the system's folders, such as a conda environment's, stay findable.
      set_target_properties(${program} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
      install(TARGETS ${program})
    endif()
  endforeach()
  vivace_install_manual(vivace-cli vivace ${CMAKE_INSTALL_DATAROOTDIR})
endfunction()
