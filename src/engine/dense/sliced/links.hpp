/// Copies of single cells from one place in a slab to another, many at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/dense/sliced/slab.hpp"

namespace vivace::detail {

/// Where a word lies in a slab.
struct WordPlace {
    std::uint32_t line;
    std::uint32_t word;

    friend auto operator<=>(const WordPlace&, const WordPlace&) = default;
};

/// Sets some `bits` of one word to those of another, which is first mirrored and turned left.
struct WordLink {
    Word bits;
    WordPlace source;
    WordPlace target;
    std::uint8_t turn;
    bool mirrors;
};

class SlabLinks {
public:
    /// Links between the same two vectors become one. No link may set a bit that another copies.
    SlabLinks(std::vector<WordLink> links, std::int64_t lanes);

    void follow(const Slab& slab) const;

    /// Links that turn alike, one for each of some lanes.
    struct VectorLink {
        /// The lane that each takes from, and the bits that it takes.
        Seam lanes;
        WordPlace source;
        WordPlace target;
        int turn;
    };

private:
    std::vector<WordLink> of_words_;
    std::vector<VectorLink> of_vectors_;
};

} // namespace vivace::detail
