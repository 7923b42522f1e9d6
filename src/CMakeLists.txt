find_package(Threads REQUIRED)

add_library(vivace STATIC)
add_library(vivace::vivace ALIAS vivace)
vivace_configure_target(vivace)
vivace_add_sources(vivace ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(vivace PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(vivace PRIVATE -fno-semantic-interposition)
target_include_directories(vivace PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(vivace PRIVATE Threads::Threads $<BUILD_INTERFACE:Boost::headers>)

# A layer that needs a library of its own says so in its dependencies.cmake.
file(GLOB_RECURSE layer_dependencies CONFIGURE_DEPENDS dependencies.cmake)
foreach(file IN LISTS layer_dependencies)
  include(${file})
endforeach()

if(VIVACE_INSTALL)
  include(${PROJECT_SOURCE_DIR}/cmake/Install.cmake)
endif()
