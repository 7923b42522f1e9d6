/// OpenCL's functions, found at run time, so that the program starts on a machine without them.
/// The Khronos C++ header cannot serve, as it calls them through the linker.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <string>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"

namespace vivace::detail::gpu {

class OpenCl {
    [[noreturn]] static void fail_to_load() {
        const char* const reason = dlerror();
        throw Error("the gpu engine cannot load the OpenCL library (" +
                    printable(reason != nullptr ? reason : "no reason given") +
                    "); install it with your GPU's driver, or use the dense engine");
    }

    static void* checked(void* address) {
        if (address == nullptr) {
            fail_to_load();
        }
        return address;
    }

    /// One that the process has already comes first: tools such as Oclgrind preload their own.
    static void* open_library() {
        if (dlsym(RTLD_DEFAULT, "clGetPlatformIDs") != nullptr) {
            return RTLD_DEFAULT;
        }
        return checked(dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL));
    }

    void* library_ = open_library(); // Never closed: drivers keep threads running.

public:
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name that is being declared.
#define VIVACE_LOAD(name) decltype(&::name) name = decltype(name)(checked(dlsym(library_, #name)))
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
