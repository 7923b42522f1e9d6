# Somebody else's project. The tests copy it out of the checkout and add the program of docs/cpp.md.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(HOW STREQUAL "add_subdirectory")
  add_subdirectory(${CHECKOUT} vivace)
elseif(HOW STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(vivace SOURCE_DIR ${CHECKOUT})
  FetchContent_MakeAvailable(vivace)
else()
  find_package(vivace 0.1 REQUIRED)
endif()

add_executable(example example.cpp)
target_link_libraries(example PRIVATE vivace::vivace)
