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

# kernels/NAME.cl becomes the string NAME_cl, in the header gpu_kernel_texts.hpp.
block()
  file(GLOB kernels CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/kernels/*.cl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels})
  set(texts "#pragma once\n")
  foreach(kernel IN LISTS kernels)
    cmake_path(GET kernel STEM name)
    file(READ ${kernel} text)
    string(APPEND texts "constexpr const char* ${name}_cl = R\"opencl(${text})opencl\";\n")
  endforeach()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(WRITE ${folder}/gpu_kernel_texts.new "${texts}")
  file(COPY_FILE ${folder}/gpu_kernel_texts.new ${folder}/gpu_kernel_texts.hpp ONLY_IF_DIFFERENT)
  target_include_directories(vivace PRIVATE ${folder})
endblock()
