#include "platform/opencl.hpp"

#include <stdexcept>

#include <dlfcn.h>

#include "platform/posix/dialect.hpp"

namespace vivace::platform {

void* opencl_function(const char* name) {
    const auto found = [](void* address) {
        if (address == nullptr) {
            const char* const reason = dlerror();
            throw std::runtime_error(reason != nullptr ? reason : "no reason given");
        }
        return address;
    };
    // One that the process has already comes first: tools such as Oclgrind preload their own.
    static void* const library =
        dlsym(RTLD_DEFAULT, "clGetPlatformIDs") != nullptr
            ? RTLD_DEFAULT
            : found(dlopen(dialect::opencl_library, RTLD_NOW | RTLD_LOCAL));
    return found(dlsym(library, name));
}

} // namespace vivace::platform
