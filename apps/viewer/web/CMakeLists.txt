# The viewer with no server: the page, and the session compiled to WebAssembly. This is a project
# of its own, which `./dev web` configures with Emscripten's compiler and installs into dist/web.
cmake_minimum_required(VERSION 3.25)
project(vivace-web LANGUAGES C CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
file(REAL_PATH ${CMAKE_CURRENT_SOURCE_DIR}/../../.. root)
include(${root}/cmake/Sources.cmake)

# Header-only libraries serve any target, but the folder that they are in holds the host's C
# library too. So each is reached through a link.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
foreach(header boost/hash2/sha2.hpp fast_float/fast_float.h fmt/core.h hwy/highway.h
               nlohmann/json.hpp rapidjson/encodedstream.h)
  string(REGEX MATCH "^[a-z_]+" library ${header})
  find_path(VIVACE_${library}_INCLUDE ${header} REQUIRED NO_CMAKE_FIND_ROOT_PATH NO_DEFAULT_PATH
            PATHS ${VIVACE_WEB_TOOLS}/include $ENV{CONDA_PREFIX}/include /usr/include)
  file(CREATE_LINK ${VIVACE_${library}_INCLUDE}/${library} ${headers}/${library} SYMBOLIC)
endforeach()

# Only what unpacks, from the source package that ./dev has fetched.
set(zlib adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c contrib/minizip/ioapi.c
         contrib/minizip/unzip.c)
list(TRANSFORM zlib PREPEND ${root}/build/sources/zlib/)
add_library(zlib STATIC ${zlib})
set_target_properties(zlib PROPERTIES UNITY_BUILD OFF)
target_include_directories(zlib SYSTEM PUBLIC ${root}/build/sources/zlib
                           ${root}/build/sources/zlib/contrib)
target_compile_definitions(zlib PRIVATE DYNAMIC_CRC_TABLE USE_FILE32API)
target_compile_options(zlib PRIVATE -Oz -w)

# What steps and draws cells is compiled for speed, and the rest for size.
add_executable(vivace)
add_library(small OBJECT)
foreach(folder pattern kernel engine)
  vivace_add_sources(vivace ${root}/src/${folder})
endforeach()
foreach(folder src/platform src/core src/format src/analysis src/render src/teach src/job
               apps/viewer/session apps/viewer/web)
  vivace_add_sources(small ${root}/${folder})
endforeach()
target_compile_options(vivace PRIVATE -O2)
target_compile_options(small PRIVATE -Oz)
target_link_libraries(small PRIVATE zlib)
target_link_libraries(vivace PRIVATE small)
set_target_properties(vivace PROPERTIES OUTPUT_NAME session)
set(VIVACE_WITH_OPENCL OFF)
include(${root}/src/engine/gpu/dependencies.cmake)

foreach(target vivace small)
  # Left out: the census, the judge, and whatever needs another compiled library. The browser
  # decodes images.
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/src/(.*/)?(census|arena/|check/)")
  foreach(source IN LISTS sources)
    file(STRINGS ${source} libraries REGEX "^#include <(png|gif_lib|jpeglib|sha2)\\.h>")
    if(libraries)
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES SOURCES "${sources}")

  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE ${root}/include ${root}/src ${root}/apps)
  target_include_directories(${target} SYSTEM PRIVATE ${headers})
  target_compile_definitions(${target} PRIVATE NDEBUG FMT_DEPRECATED_HEAVY_CORE)
  target_compile_options(${target} PRIVATE -msimd128 -fwasm-exceptions -Wno-c++11-narrowing)
  target_precompile_headers(
    ${target} PRIVATE <algorithm> <atomic> <bitset> <chrono> <cmath> <filesystem> <functional> <map>
    <memory> <mutex> <optional> <span> <sstream> <string> <thread> <unordered_map> <variant> <vector>)
endforeach()
set_source_files_properties(fmt.cpp PROPERTIES COMPILE_OPTIONS -fno-inline
                            SKIP_PRECOMPILE_HEADERS ON)

# Above -O1, the link runs an optimiser that takes minutes and gains little. Assertions pick the
# C library that comes ready built.
target_link_options(vivace PRIVATE -O1 -fwasm-exceptions --no-entry -sEXPORT_ES6
                    -sENVIRONMENT=worker -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB
                    -sASSERTIONS=1 -sDYNAMIC_EXECUTION=0 -Wl,--compress-relocations,--strip-debug)
add_custom_command(TARGET vivace POST_BUILD COMMAND esbuild --minify --log-level=warning
                   --allow-overwrite session.js --outfile=session.js)

# The files in this folder's page/ are added to the shared page, and replace its transport.
install(DIRECTORY ../page/ DESTINATION . PATTERN transport.js EXCLUDE)
install(DIRECTORY page/ DESTINATION . PATTERN *.d.ts EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/session.js ${CMAKE_CURRENT_BINARY_DIR}/session.wasm
        DESTINATION session)
