#pragma once

#include <cstdint>
#include <vector>

#include "format/input.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

/// Whether it is a NumPy array of a shape or a type that no board has.
bool is_array_but_no_board(Input input);

/// Patterns that wait to be written as one NumPy array of shape (patterns, rows, columns), over a
/// frame that holds them all. It throws `Error` as soon as they are too many or too far apart.
class NpyStack {
public:
    explicit NpyStack(std::uint64_t memory) : memory_(memory) {}

    bool empty() const { return boards_.empty(); }
    /// Throws now what `count` generations from `first` would come to.
    void check_room(const Pattern& first, const Integer& count) const;
    void add(const Pattern& pattern);
    /// Does not commit.
    void write(Sink& sink) const;

private:
    void check_room(const Integer& count, const Rect& frame, double bytes) const;

    std::uint64_t memory_;
    std::vector<Cells> boards_;
    Rect frame_;
    double bytes_ = 0;
};

} // namespace vivace::detail
