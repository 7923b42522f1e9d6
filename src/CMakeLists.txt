find_package(Threads REQUIRED)

add_library(vivace STATIC)
add_library(vivace::vivace ALIAS vivace)
vivace_configure_target(vivace)
vivace_add_sources(vivace ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(vivace PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(vivace PRIVATE $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
target_include_directories(vivace PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(vivace PRIVATE Threads::Threads $<BUILD_INTERFACE:Boost::headers>)
target_compile_definitions(vivace PRIVATE VIVACE_VERSION="${PROJECT_VERSION}")

if(CMAKE_UNITY_BUILD AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)
  foreach(folder engine/dense engine/matrix kernel)
    vivace_join_kernels(vivace ${folder})
  endforeach()
  # These wait for files, people and other programs, so more optimising would only slow the build.
  foreach(layer job platform teach)
    set_source_files_properties(
      ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/vivace.dir/Unity/unity_src_${layer}_cxx.cxx
      PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
  endforeach()
endif()

# A layer that needs a library of its own says so in its dependencies.cmake.
file(GLOB_RECURSE layer_dependencies CONFIGURE_DEPENDS dependencies.cmake)
foreach(file IN LISTS layer_dependencies)
  include(${file})
endforeach()

if(VIVACE_INSTALL)
  include(${PROJECT_SOURCE_DIR}/cmake/Install.cmake)
endif()
