# A conda environment's compiler needs that environment's libraries. CMake does not know it, and
# would mix in whichever headers the system has too.
file(REAL_PATH ${CMAKE_CXX_COMPILER} compiler_prefix)
cmake_path(GET compiler_prefix PARENT_PATH compiler_prefix)
cmake_path(GET compiler_prefix PARENT_PATH compiler_prefix)
if(IS_DIRECTORY ${compiler_prefix}/conda-meta)
  list(APPEND CMAKE_PREFIX_PATH ${compiler_prefix})
endif()
