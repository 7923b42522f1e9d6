#include "core/system/pages.hpp"

#include <cstring>
#include <new>

#include "core/system/memory.hpp"
#include "platform/pages.hpp"

namespace vivace::detail {
namespace {

// Below this, a system call and page faults cost more than clearing memory from the heap.
constexpr std::size_t smallest_mapping = std::size_t{256} << 10U;

void* allocate_zeroed(std::size_t bytes) {
    void* data = operator new(bytes, std::align_val_t{Pages::alignment}, std::nothrow);
    return data == nullptr ? nullptr : std::memset(data, 0, bytes);
}

} // namespace

Pages::Pages(std::size_t bytes)
    : data_(bytes < smallest_mapping ? allocate_zeroed(bytes) : platform::map_pages(bytes)),
      size_(bytes) {
    if (data_ == nullptr) {
        refuse_out_of_memory("another " + describe_bytes(static_cast<double>(bytes)),
                             "free some, or lower the `memory` option");
    }
}

Pages::~Pages() {
    if (size_ < smallest_mapping) {
        operator delete(data_, std::align_val_t{alignment});
    } else {
        platform::unmap_pages(data_, size_);
    }
}

} // namespace vivace::detail
