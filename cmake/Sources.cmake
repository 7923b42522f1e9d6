# Adds every .cpp file under `folder` to `target`. In a unity build (every preset is one, for
# speed) each folder is one translation unit, except for `*_simd.cpp`, which Highway re-includes.
# A Release build takes a whole layer at once: half of its time went on the same library templates.
function(vivace_add_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    if(NOT source MATCHES "_simd\\.cpp$")
      cmake_path(GET source PARENT_PATH parent)
      cmake_path(RELATIVE_PATH parent BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      if(CMAKE_BUILD_TYPE STREQUAL Release)
        string(REGEX MATCH "^[^/]+(/[^/]+)?" parent ${parent})
      endif()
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

# Gives `target` a header in which each file NAME.EXT that matches `pattern` is the string NAME_EXT.
function(vivace_embed_texts target header pattern)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(texts "#pragma once\n")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    file(READ ${file} text)
    string(APPEND texts "constexpr const char* ${name} = R\"embedded(${text})embedded\";\n")
  endforeach()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(WRITE ${folder}/${header}.new "${texts}")
  file(COPY_FILE ${folder}/${header}.new ${folder}/${header} ONLY_IF_DIFFERENT)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()

# Adds each folder directly under `folder` that has a CMakeLists.txt.
function(vivace_add_subdirectories folder)
  file(GLOB lists CONFIGURE_DEPENDS ${folder}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH parent)
    add_subdirectory(${parent})
  endforeach()
endfunction()
