#include "platform/posix/dialect.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace vivace::platform::dialect {

const char* const opencl_library = "libOpenCL.so.1";

char** environment() {
    return environ;
}

int open_pipe(std::array<int, 2>& ends) {
    return pipe2(ends.data(), O_CLOEXEC);
}

const short spawn_flags = 0;

int sync_to_disk(int descriptor) {
    return fsync(descriptor);
}

void discard_pages(void* start, std::size_t bytes) {
    madvise(start, bytes, MADV_DONTNEED);
}

} // namespace vivace::platform::dialect
