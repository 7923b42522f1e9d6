#pragma once

#include <cstddef>
#include <utility>

namespace vivace::detail {

/// A block of zeroed memory, aligned to a cache line. A large one comes straight from the system,
/// on huge pages where it can: it costs nothing until touched, and is given back when freed.
class Pages {
public:
    static constexpr std::size_t alignment = 64;

    Pages() = default;
    /// Throws `MemoryError` if the system refuses.
    explicit Pages(std::size_t bytes);
    Pages(Pages&& other) noexcept { swap(other); }
    Pages& operator=(Pages&& other) noexcept {
        Pages(std::move(other)).swap(*this);
        return *this;
    }
    ~Pages();

    template <class T>
    T* as() const {
        return static_cast<T*>(data_);
    }
    std::size_t size() const { return size_; }

private:
    void swap(Pages& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
    }

    void* data_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace vivace::detail
