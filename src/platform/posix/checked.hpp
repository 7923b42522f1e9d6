#pragma once

#include <cerrno>
#include <system_error>

namespace vivace::platform {

/// Passes on the result of a system call, unless that failed.
template <class Result>
Result checked(Result result) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category());
    }
    return result;
}

} // namespace vivace::platform
