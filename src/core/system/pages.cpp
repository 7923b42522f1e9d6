#include "core/system/pages.hpp"

#include <cstring>
#include <new>

#include <sys/mman.h>

#include "core/system/memory.hpp"

namespace vivace::detail {
namespace {

// Below this, a system call and page faults cost more than clearing memory from the heap.
constexpr std::size_t smallest_mapping = std::size_t{256} << 10U;
// Below this, huge pages would round the block up by too much.
constexpr std::size_t smallest_huge_mapping = std::size_t{2} << 20U;

void* map_pages(std::size_t bytes) {
    void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) {
        return nullptr;
    }
    if (bytes >= smallest_huge_mapping) {
#ifdef MADV_HUGEPAGE
        madvise(data, bytes, MADV_HUGEPAGE);
#endif
    }
    return data;
}

void* allocate_zeroed(std::size_t bytes) {
    void* data = operator new(bytes, std::align_val_t{Pages::alignment}, std::nothrow);
    return data == nullptr ? nullptr : std::memset(data, 0, bytes);
}

} // namespace

Pages::Pages(std::size_t bytes)
    : data_(bytes < smallest_mapping ? allocate_zeroed(bytes) : map_pages(bytes)), size_(bytes) {
    if (data_ == nullptr) {
        refuse_out_of_memory("another " + describe_bytes(static_cast<double>(bytes)),
                             "free some, or lower the `memory` option");
    }
}

Pages::~Pages() {
    if (size_ < smallest_mapping) {
        operator delete(data_, std::align_val_t{alignment});
    } else {
        munmap(data_, size_);
    }
}

} // namespace vivace::detail
