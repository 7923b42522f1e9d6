include(${CMAKE_CURRENT_LIST_DIR}/Sources.cmake)

# Gives one of our own targets the warnings, the uninstalled headers and fmt.
function(vivace_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${VIVACE_HIGHWAY_INCLUDE}
                             ${VIVACE_FAST_FLOAT_INCLUDE} ${VIVACE_RAPIDJSON_INCLUDE})
  target_link_libraries(${target} PRIVATE fmt::fmt)
  if(fmt_VERSION VERSION_GREATER_EQUAL 11)
    # Keeps fmt::format in <fmt/core.h>, which in older versions compiles far faster than format.h.
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()
  # g++ 12 reports -Wrestrict falsely inside std::string; -Wpsabi only remarks on old releases.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-psabi
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    $<$<BOOL:${VIVACE_WARNINGS_AS_ERRORS}>:-Werror>)
  # Fusing a product with a sum, as Clang does for Arm, would round it differently.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang,AppleClang>:-ffp-contract=off>)
  # Boost 1.74 does not know that libc++ has dropped std::unary_function.
  target_compile_definitions(${target} PRIVATE
    $<$<CXX_COMPILER_ID:Clang,AppleClang>:BOOST_NO_CXX98_FUNCTION_BASE=>)
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Under a sanitizer g++ reports this falsely inside std::variant.
    target_compile_options(${target} PRIVATE -Wno-maybe-uninitialized)
  endif()
  if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # It takes a source that a unity build includes for a header.
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
    # In units this large, g++ otherwise spends a twentieth of its time collecting its garbage.
    target_compile_options(${target} PRIVATE --param=ggc-min-heapsize=524288)
  endif()
endfunction()

if(CMAKE_CXX_COMPILER_ID STREQUAL "AppleClang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 17)
  message(FATAL_ERROR "This needs Xcode's command line tools 16.3 or later, for std::atomic_ref")
endif()
# A framework such as Mono's has old headers of libpng and libjpeg, with no library to match.
set(CMAKE_FIND_FRAMEWORK LAST)

find_package(fmt REQUIRED)
# Only Boost's headers are used, and some packages of them come without a CMake file.
find_package(Boost CONFIG QUIET)
if(NOT TARGET Boost::headers)
  find_path(VIVACE_BOOST_INCLUDE boost/multiprecision/cpp_int.hpp REQUIRED)
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE ${VIVACE_BOOST_INCLUDE})
endif()
find_path(VIVACE_FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)
find_path(VIVACE_RAPIDJSON_INCLUDE rapidjson/writer.h REQUIRED)
# Only the headers of Highway are used; src/kernel/targets.hpp says why.
find_path(VIVACE_HIGHWAY_INCLUDE hwy/highway.h REQUIRED)
