/// Memory straight from the system. Most code wants `Pages`, in core/system/pages.hpp.
#pragma once

#include <cstddef>

namespace vivace::platform {

/// Zeroed, on huge pages where it can be, and costing nothing until touched. Null if refused.
void* map_pages(std::size_t bytes);
void unmap_pages(void* data, std::size_t bytes);
/// Lets the system have the whole pages between two addresses, until they are next written to.
void release_pages(void* begin, void* end);

/// Makes all threads allocate from one heap. With one each, each would hold on to as much as its
/// largest job took.
void share_one_heap();

} // namespace vivace::platform
