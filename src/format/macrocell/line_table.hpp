/// What the lines of a macrocell file have defined, by their numbers.
///
/// A leaf of ours takes twenty lines or more, and a record of each would take several times the
/// memory of the tree. But our writer remembers only so many small squares, so in its files the
/// older ones are never named again. A table of them can forget as many, and a checkpoint is then
/// read in little more than its tree.
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "pattern/packed/bits.hpp"

namespace vivace::detail {

/// Some of the lines, such as those of one level, each with `width` words.
class LineTable {
public:
    LineTable(std::size_t width, std::size_t most_kept) : width_(width), most_kept_(most_kept) {}

    /// Lines come in rising order, and each is followed by `width` calls of `add_word`.
    void add_line(std::size_t line) {
        groups_.resize((line / word_bits) + 1, {0, count_});
        groups_.back().lines |= Word{1} << (line % word_bits);
        if (++count_ - forgotten_ > most_kept_) {
            words_.erase(words_.begin(), words_.begin() + static_cast<std::ptrdiff_t>(width_));
            ++forgotten_;
        }
    }
    void add_word(Word word) { words_.push_back(word); }

    bool has(std::size_t line) const {
        return line / word_bits < groups_.size() &&
               ((groups_[line / word_bits].lines >> (line % word_bits)) & 1U) != 0;
    }
    /// For a line that it has. Nothing if that is forgotten.
    std::optional<Word> word(std::size_t line, std::size_t index) const {
        const Group& group = groups_[line / word_bits];
        const std::size_t place =
            group.before +
            std::popcount(group.lines & low_bits(static_cast<std::int64_t>(line % word_bits)));
        return place < forgotten_ ? std::nullopt
                                  : std::optional(words_[((place - forgotten_) * width_) + index]);
    }

    std::uint64_t bytes() const {
        return (groups_.size() * sizeof(Group)) + (words_.size() * sizeof(Word));
    }

private:
    /// Which of 64 lines it has, and how many before them.
    struct Group {
        Word lines;
        std::size_t before;
    };

    std::size_t width_;
    std::size_t most_kept_;
    std::size_t count_ = 0;
    std::size_t forgotten_ = 0;
    std::vector<Group> groups_;
    std::deque<Word> words_;
};

} // namespace vivace::detail
