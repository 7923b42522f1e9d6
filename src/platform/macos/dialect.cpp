#include "platform/posix/dialect.hpp"

#include <crt_externs.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <unistd.h>

namespace vivace::platform::dialect {

const char* const opencl_library = "/System/Library/Frameworks/OpenCL.framework/OpenCL";

char** environment() {
    return *_NSGetEnviron(); // A library, such as Python's module, cannot name `environ`.
}

int open_pipe(std::array<int, 2>& ends) {
    if (pipe(ends.data()) != 0) {
        return -1;
    }
    for (const int end : ends) {
        fcntl(end, F_SETFD, FD_CLOEXEC);
    }
    return 0;
}

const short spawn_flags = POSIX_SPAWN_CLOEXEC_DEFAULT;

int sync_to_disk(int descriptor) {
    // Network drives have only the second.
    return fcntl(descriptor, F_FULLFSYNC) != -1 ? 0 : fsync(descriptor);
}

void discard_pages(void* start, std::size_t bytes) {
    // MADV_DONTNEED is a mere hint here, so fresh pages are mapped in their place.
    mmap(start, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0);
}

} // namespace vivace::platform::dialect
