# The libraries that Vivace asks for, from Debian's packages: those that are only headers as they are
# installed, and the others compiled from the source packages that ./dev has unpacked.
# Off Debian, `debian_root` is where its files have been copied to.
set(sources ${root}/build/sources)

# /usr/include holds the C library of Linux too, so each library is reached through a link.
set(headers ${PROJECT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
foreach(folder boost CL CLI fast_float hwy nlohmann rapidjson xbyak)
  file(CREATE_LINK ${debian_root}/usr/include/${folder} ${headers}/${folder} SYMBOLIC)
endforeach()
foreach(name FAST_FLOAT HIGHWAY MD MINIZIP CADICAL OPENCL RAPIDJSON XBYAK)
  set(VIVACE_${name}_INCLUDE ${headers})
endforeach()

# Makes `find_package(PACKAGE)` succeed, with `target` as PACKAGE::NAME for each NAME.
function(provide target package)
  string(TOLOWER ${package} file)
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${file}-config.cmake "")
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${file}-config-version.cmake
       "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
  foreach(name IN LISTS ARGN)
    add_library(${package}::${name} ALIAS ${target})
  endforeach()
endfunction()

# compile_library(NAME FOLDER FILE...): the files are patterns, within the folder. Those who link
# it see the headers there.
function(compile_library name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB files ${ARGN})
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${files})
  target_include_directories(${name} SYSTEM PUBLIC ${folder})
  target_compile_options(${name} PRIVATE -w)
endfunction()

add_library(headers INTERFACE)
target_include_directories(headers SYSTEM INTERFACE ${headers})
provide(headers Boost headers)
provide(headers CLI11 CLI11)
provide(headers nlohmann_json nlohmann_json)

compile_library(fmt ${sources}/fmtlib/include ../src/format.cc)
target_link_libraries(fmt PUBLIC headers)
provide(fmt fmt fmt)

compile_library(z ${sources}/zlib adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c)
provide(z ZLIB ZLIB)

compile_library(minizip ${sources}/zlib/contrib minizip/ioapi.c minizip/unzip.c)
target_link_libraries(minizip PUBLIC z)
set(VIVACE_MINIZIP_LIBRARY minizip)

compile_library(png ${sources}/libpng1.6 png.c png[egmprsw]*.c pngtrans.c)
configure_file(${sources}/libpng1.6/scripts/pnglibconf.h.prebuilt ${headers}/pnglibconf.h COPYONLY)
target_link_libraries(png PUBLIC headers z)
provide(png PNG PNG)

compile_library(gif ${sources}/giflib ?gif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-*.c)
provide(gif GIF GIF)

# Only the decoder, and without its assembly code.
compile_library(jpeg ${sources}/libjpeg-turbo jdapi*.c jdatasrc.c jdcoefct.c jdcolor.c jddctmgr.c
                jd*huff.c jdinput.c jdma*.c jdmerge.c jdpostct.c jdsample.c jidct*.c jquant?.c
                jcomapi.c jerror.c jmemmgr.c jmemnobs.c jsimd_none.c jutils.c)
block()
  set(JPEG_LIB_VERSION 62)
  set(BITS_IN_JSAMPLE 8)
  set(MEM_SRCDST_SUPPORTED 1)
  set(SIZE_T ${CMAKE_SIZEOF_VOID_P})
  set(INLINE inline)
  foreach(header jconfig.h jconfigint.h jversion.h)
    configure_file(${sources}/libjpeg-turbo/${header}.in ${headers}/${header})
  endforeach()
endblock()
target_link_libraries(jpeg PUBLIC headers)
provide(jpeg JPEG JPEG)

compile_library(md ${sources}/libmd/include ../src/md5.c ../src/md5hl.c ../src/sha2.c)
file(CONFIGURE OUTPUT md-config/config.h CONTENT "#define HAVE_UNISTD_H 1\n")
target_include_directories(md PRIVATE ${PROJECT_BINARY_DIR}/md-config)
set(VIVACE_MD_LIBRARY md)

# Its own folder has headers with the names of the system's, so only one is passed on.
file(GLOB solver ${sources}/cadical/src/*.cpp)
list(FILTER solver EXCLUDE REGEX "/(c?cadical|ipasir|mobical|signal)\\.cpp$")
add_library(cadical STATIC EXCLUDE_FROM_ALL ${solver})
set_target_properties(cadical PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
list(FILTER solver INCLUDE REGEX "/(compact|lookahead|resources)\\.cpp$") # Their names would clash.
set_source_files_properties(${solver} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(cadical PRIVATE NBUILD NUNLOCKED)
target_compile_options(cadical PRIVATE -w)
file(CREATE_LINK ${sources}/cadical/src/cadical.hpp ${headers}/cadical.hpp SYMBOLIC)
set(VIVACE_CADICAL_LIBRARY cadical)

set(google ${debian_root}/usr/src/googletest)
compile_library(gtest ${google} googletest/src/gtest-all.cc googlemock/src/gmock-all.cc
                googlemock/src/gmock_main.cc)
target_include_directories(gtest SYSTEM PUBLIC ${google}/googletest/include ${google}/googlemock/include
                           PRIVATE ${google}/googletest ${google}/googlemock)
target_compile_options(gtest PRIVATE -O0)
provide(gtest GTest gmock gtest_main)
