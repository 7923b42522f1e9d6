/// OpenCL's functions, found at run time, so that the program starts on a machine without them.
/// The Khronos C++ header cannot serve, as it calls them through the linker.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <string>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "platform/opencl.hpp"

namespace vivace::detail::gpu {

class OpenCl {
    static void* load(const char* name) {
        try {
            return platform::opencl_function(name);
        } catch (const std::runtime_error& error) {
            throw Error("the gpu engine cannot load the OpenCL library (" +
                        printable(error.what()) +
                        "); install it with your GPU's driver, or use the dense engine");
        }
    }

public:
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name that is being declared.
#define VIVACE_LOAD(name) decltype(&::name) name = decltype(name)(load(#name))
    VIVACE_LOAD(clBuildProgram);
    VIVACE_LOAD(clCreateBuffer);
    VIVACE_LOAD(clCreateCommandQueue);
    VIVACE_LOAD(clCreateContext);
    VIVACE_LOAD(clCreateKernel);
    VIVACE_LOAD(clCreateProgramWithSource);
    VIVACE_LOAD(clEnqueueFillBuffer);
    VIVACE_LOAD(clEnqueueNDRangeKernel);
    VIVACE_LOAD(clEnqueueReadBuffer);
    VIVACE_LOAD(clEnqueueWriteBuffer);
    VIVACE_LOAD(clFinish);
    VIVACE_LOAD(clGetDeviceIDs);
    VIVACE_LOAD(clGetDeviceInfo);
    VIVACE_LOAD(clGetPlatformIDs);
    VIVACE_LOAD(clGetPlatformInfo);
    VIVACE_LOAD(clGetProgramBuildInfo);
    VIVACE_LOAD(clReleaseKernel);
    VIVACE_LOAD(clReleaseMemObject);
    VIVACE_LOAD(clReleaseProgram);
    VIVACE_LOAD(clSetKernelArg);
#undef VIVACE_LOAD
};

/// Throws `Error` if the library cannot be loaded.
inline const OpenCl& opencl() {
    static const OpenCl functions;
    return functions;
}

} // namespace vivace::detail::gpu
