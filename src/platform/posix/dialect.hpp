/// What POSIX leaves open. linux/ and macos/ each have a dialect.cpp.
#pragma once

#include <array>
#include <cstddef>

namespace vivace::platform::dialect {

/// For `dlopen`.
extern const char* const opencl_library;

char** environment();
/// Like `pipe`, but both ends close on `exec`.
int open_pipe(std::array<int, 2>& ends);
/// What `posix_spawn` needs so that no child inherits a pipe that another thread is opening.
extern const short spawn_flags;

/// Like `fsync`, but past the drive's own cache.
int sync_to_disk(int descriptor);
/// Takes whole pages of a private mapping out of the memory in use, at once.
void discard_pages(void* start, std::size_t bytes);

} // namespace vivace::platform::dialect
