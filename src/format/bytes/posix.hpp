/// What reading and writing file descriptors have in common.
#pragma once

#include <cerrno>
#include <cstdint>
#include <span>
#include <string>
#include <system_error>
#include <utility>

#include <poll.h>
#include <unistd.h>

#include "core/text/scan.hpp"

namespace vivace::detail {

/// Owns a file descriptor; a negative one stands for none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(const Descriptor&) = delete;
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (is_open()) {
            ::close(number_);
        }
    }

    bool is_open() const { return number_ >= 0; }
    int number() const { return number_; }

private:
    int number_;
};

/// The system's words for an `errno`, fit for the middle of a sentence.
inline std::string describe_errno(int code) {
    std::string words = std::generic_category().message(code);
    words.front() = scan::folded(words.front());
    return words;
}

/// After a failed read or write: whether to try again. Waits for `event` if the descriptor was
/// handed over in non-blocking mode.
inline bool wait_to_retry(int descriptor, short event) {
    if (errno != EAGAIN) {
        return errno == EINTR;
    }
    pollfd request{.fd = descriptor, .events = event, .revents = 0};
    return ::poll(&request, 1, -1) >= 0 || errno == EINTR;
}

/// Calls `pread` or `pwrite` until all of `bytes` is done. False, with `errno` set, if it cannot
/// be.
template <class Call>
bool transfer_at(Call call, int descriptor, std::int64_t offset, std::span<char> bytes) {
    while (!bytes.empty()) {
        errno = ENODATA; // The end of the file sets none.
        const ssize_t done = call(descriptor, bytes.data(), bytes.size(), offset);
        if (done <= 0) {
            return false;
        }
        bytes = bytes.subspan(done);
        offset += done;
    }
    return true;
}

} // namespace vivace::detail
