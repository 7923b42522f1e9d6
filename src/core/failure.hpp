/// Telling failures apart, in a handler.
#pragma once

#include <new>
#include <string_view>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"

namespace vivace::detail {

/// For a handler that blames the input: a stop or a lack of memory is thrown on as it is.
inline void rethrow_unless_bad_input(const Error& error) {
    if (dynamic_cast<const Cancelled*>(&error) != nullptr ||
        dynamic_cast<const MemoryError*>(&error) != nullptr) {
        throw;
    }
}

/// What a front end says of it.
inline std::string_view message_of(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? allocation_failed
                                                                  : error.what();
}

} // namespace vivace::detail
