# Each folder of src/platform serves one system, or a family of them. The others' are left out.
if(WIN32)
  set(VIVACE_OTHER_SYSTEMS "posix|linux|macos")
elseif(APPLE)
  set(VIVACE_OTHER_SYSTEMS "linux|windows")
else()
  set(VIVACE_OTHER_SYSTEMS "macos|windows")
endif()

# Adds every .cpp file under `folder` to `target`. In a unity build (every preset is one, for
# speed) each folder is one translation unit, except for `*_simd.cpp`, which Highway re-includes.
# A Release build takes a whole layer at once: half of its time went on the same library templates.
function(vivace_add_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/src/platform/(${VIVACE_OTHER_SYSTEMS})/[^/]+$")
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

# Gives `target` a header STEM.hpp in which each file NAME.EXT that matches `pattern`, at any depth,
# is the string NAME_EXT. The array STEM pairs each with its path below the pattern's folder.
function(vivace_embed_texts target header pattern)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${pattern})
  list(FILTER files EXCLUDE REGEX "/__pycache__/")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  cmake_path(GET pattern PARENT_PATH top)
  cmake_path(GET header STEM stem)
  set(texts "#pragma once\n#include <utility>\n")
  set(pairs "")
  foreach(file IN LISTS files)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${top} OUTPUT_VARIABLE path)
    string(MAKE_C_IDENTIFIER ${path} name)
    file(READ ${file} text)
    string(APPEND texts "constexpr const char* ${name} = R\"embedded(${text})embedded\";\n")
    string(APPEND pairs "{\"/${path}\", ${name}}, ")
  endforeach()
  string(APPEND texts "constexpr std::pair<const char*, const char*> ${stem}[] = {${pairs}};\n")
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(WRITE ${folder}/${header}.new "${texts}")
  file(COPY_FILE ${folder}/${header}.new ${folder}/${header} ONLY_IF_DIFFERENT)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
