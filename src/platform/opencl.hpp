#pragma once

namespace vivace::platform {

/// The address of a function in the system's OpenCL library, which the first call loads for good:
/// drivers keep threads running. Throws `std::runtime_error`, with the system's reason.
void* opencl_function(const char* name);

} // namespace vivace::platform
