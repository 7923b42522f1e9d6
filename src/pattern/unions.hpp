/// Unions whose cost follows what is added.
///
/// A pattern is a value, so a union cannot write into its larger side, and copying that side at
/// every step would make building a pattern piece by piece quadratic. `PendingUnion` keeps the
/// pieces in a stack instead, each under half the size of the one before, and merges the top two
/// whenever that order breaks, as a binary counter carries. A cell takes part in few merges, and a
/// question about a small area is put to each of the few pieces. Anything that needs the whole,
/// and so costs the whole anyway, merges them all, once.
#pragma once

#include <mutex>
#include <vector>

#include "pattern/cells.hpp"

namespace vivace::detail {

/// Safe to read from several threads.
class PendingUnion {
public:
    /// `pieces` are those of an earlier union, or any one set of cells.
    PendingUnion(std::vector<Cells> pieces, Cells addition);

    std::vector<Cells> pieces() const;
    const Cells& whole() const;

private:
    mutable std::mutex mutex_;
    mutable std::vector<Cells> pieces_;
};

/// The same as `|` from left to right.
Cells union_of(std::vector<Cells> parts);

/// `count` copies, each (dx, dy) from the one before. The work is a union for each bit of `count`.
Cells repeated(const Cells& cells, const Integer& count, const Integer& dx, const Integer& dy);

} // namespace vivace::detail
