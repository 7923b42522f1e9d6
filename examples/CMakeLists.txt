# Each example checks its own result, so it is a test too.
file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  target_link_libraries(example-${name} PRIVATE vivace::vivace)
  add_test(NAME example-${name} COMMAND example-${name})
endforeach()
