#include "platform/executable.hpp"

#include <cstring>

#include <sys/mman.h>

namespace vivace::platform {

std::shared_ptr<void> make_executable(std::span<const std::uint8_t> code) {
    const std::size_t bytes = code.size();
    void* const start =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return nullptr;
    }
    const std::shared_ptr<void> memory(start, [bytes](void* mapped) { munmap(mapped, bytes); });
    std::memcpy(start, code.data(), bytes);
    return mprotect(start, bytes, PROT_READ | PROT_EXEC) == 0 ? memory : nullptr;
}

} // namespace vivace::platform
