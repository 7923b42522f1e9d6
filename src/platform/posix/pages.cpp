#include "platform/pages.hpp"

#include <memory>

#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "platform/posix/dialect.hpp"

namespace vivace::platform {

void* map_pages(std::size_t bytes) {
    void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) {
        return nullptr;
    }
#ifdef MADV_HUGEPAGE
    // Below this, huge pages would round the block up by too much.
    if (constexpr std::size_t smallest_huge = std::size_t{2} << 20U; bytes >= smallest_huge) {
        madvise(data, bytes, MADV_HUGEPAGE);
    }
#endif
    return data;
}

void unmap_pages(void* data, std::size_t bytes) {
    munmap(data, bytes);
}

void release_pages(void* begin, void* end) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    auto bytes = static_cast<std::size_t>(static_cast<char*>(end) - static_cast<char*>(begin));
    if (std::align(page, page, begin, bytes) != nullptr) {
        dialect::discard_pages(begin, bytes / page * page);
    }
}

void share_one_heap() {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
#endif
}

} // namespace vivace::platform
