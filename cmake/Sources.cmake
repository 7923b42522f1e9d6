# Adds every .cpp file under `folder` to `target`. In a unity build (every preset is one, for
# speed) each folder is one translation unit, except for `*_simd.cpp`, which Highway re-includes.
function(vivace_add_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    if(NOT source MATCHES "_simd\\.cpp$")
      cmake_path(GET source PARENT_PATH parent)
      cmake_path(RELATIVE_PATH parent BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${parent} group)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target}
                                  PROPERTIES UNITY_GROUP ${group})
    elseif(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
      # Watching the scope of every inlined vector makes these many times slower to compile.
      set_source_files_properties(${source} TARGET_DIRECTORY ${target}
                                  PROPERTIES COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
    endif()
  endforeach()
endfunction()

# Adds each folder directly under `folder` that has a CMakeLists.txt.
function(vivace_add_subdirectories folder)
  file(GLOB lists CONFIGURE_DEPENDS ${folder}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH parent)
    add_subdirectory(${parent})
  endforeach()
endfunction()
