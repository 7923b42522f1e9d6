#include "platform/pages.hpp"

#include <cstring>

#include "platform/executable.hpp"
#include "platform/windows/system.hpp"

namespace vivace::platform {

// Large pages would need a right that users do not have.
void* map_pages(std::size_t bytes) {
    return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void unmap_pages(void* data, std::size_t /*bytes*/) {
    VirtualFree(data, 0, MEM_RELEASE);
}

void release_pages(void* begin, void* end) {
    constexpr std::size_t page = 4096;
    auto bytes = static_cast<std::size_t>(static_cast<char*>(end) - static_cast<char*>(begin));
    if (std::align(page, page, begin, bytes) != nullptr) {
        VirtualAlloc(begin, bytes / page * page, MEM_RESET, PAGE_READWRITE);
        VirtualUnlock(begin, bytes / page * page); // Which takes them out of the working set.
    }
}

void share_one_heap() {}

std::shared_ptr<void> make_executable(std::span<const std::uint8_t> code) {
    void* const start = code.empty() ? nullptr : map_pages(code.size());
    if (start == nullptr) {
        return nullptr;
    }
    const std::shared_ptr<void> memory(start, [](void* mapped) { unmap_pages(mapped, 0); });
    std::memcpy(start, code.data(), code.size());
    DWORD before = 0;
    return VirtualProtect(start, code.size(), PAGE_EXECUTE_READ, &before) &&
                   FlushInstructionCache(GetCurrentProcess(), start, code.size())
               ? memory
               : nullptr;
}

} // namespace vivace::platform
