#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "format/streams.hpp"

namespace vivace::detail {

/// Bytes that are being read, and the patterns that the options have picked out of them so far.
struct Input {
    ByteReader bytes;
    /// Printable.
    std::string name;
    /// Its `memory` is not 0.
    const LoadOptions& options;
    /// How many patterns have been met, picked or not.
    std::size_t count = 0;
    std::vector<Loaded> picked{};
    double bytes_picked = 0;

    // These two put the name first.
    [[noreturn]] void fail(std::string_view message) const;
    void note(std::string_view message) const;

    /// Counts one more pattern, and says whether it is picked.
    bool wants_next() { return is_picked(++count, options); }
    /// Takes one that was picked, and its `rest`.
    void add(Loaded loaded);
    /// The first that was picked, with the others as its `rest`. `noun` is what the input holds,
    /// and `which` how a note calls the first of several, if not by their count.
    Loaded finish(std::string_view noun, std::string_view which = {});
};

} // namespace vivace::detail
