# Only OpenCL's headers are needed to build: the library is loaded at run time.
option(VIVACE_WITH_OPENCL "Build the gpu engine, if the OpenCL headers are found" ON)
find_path(VIVACE_OPENCL_INCLUDE CL/cl.h)
if(VIVACE_WITH_OPENCL AND VIVACE_OPENCL_INCLUDE)
  # For this one file, so that installing the headers later does not recompile the whole library.
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/opencl.cpp
                              PROPERTIES COMPILE_DEFINITIONS VIVACE_HAS_OPENCL)
  target_include_directories(vivace SYSTEM PRIVATE ${VIVACE_OPENCL_INCLUDE})
else()
  message(STATUS "Building without OpenCL: the gpu engine will refuse to run")
endif()

set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/opencl.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

vivace_embed_texts(vivace gpu_kernel_texts.hpp ${CMAKE_CURRENT_LIST_DIR}/kernels/*.cl)
