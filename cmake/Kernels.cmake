# Compiles the `*_simd.cpp` files under `folder` as one unit, since most of them take less time than
# Highway's headers do. CMake's own unity files cannot serve: Highway includes the unit again for
# each instruction set, by the name that the unit must give first.
function(vivace_join_kernels target folder)
  file(GLOB_RECURSE kernels ${folder}/*_simd.cpp)
  string(MAKE_C_IDENTIFIER ${folder} name)
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/kernels_${name}.cpp)
  set(own_name "#define HWY_TARGET_INCLUDE \"${unit}\"\n")
  set(text "#include \"kernel/targets.hpp\"\n${own_name}#include <hwy/foreach_target.h>\n")
  foreach(kernel IN LISTS kernels)
    string(APPEND text "#undef HWY_TARGET_INCLUDE\n#include \"${kernel}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${unit} CONTENT "${text}#undef HWY_TARGET_INCLUDE\n${own_name}")
  get_target_property(others ${target} SOURCES)
  list(REMOVE_ITEM others ${kernels})
  set_target_properties(${target} PROPERTIES SOURCES "${unit};${others}")
endfunction()
