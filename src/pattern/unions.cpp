#include "pattern/unions.hpp"

#include <algorithm>

namespace vivace::detail {
namespace {

void merge_top_two(std::vector<Cells>& pieces) {
    Cells& below = pieces[pieces.size() - 2];
    below = below | pieces.back();
    pieces.pop_back();
}

/// Whether it is quicker to copy its rows than to make a tree of it.
bool is_small_part(const Cells& cells) {
    constexpr std::uint64_t most_bytes = 1 << 10;
    constexpr std::uint64_t coordinate_bits = 60;
    if (cells.is_tree() || cells.bytes() > most_bytes) {
        return false;
    }
    const Rect area = cells.extent();
    return std::max(area.x.bit_width(), area.y.bit_width()) <= coordinate_bits;
}

/// Replaces the small parts by their union.
void gather_small_parts(std::vector<Cells>& parts) {
    CellsBuilder builder;
    std::vector<Cells> others;
    for (Cells& part : parts) {
        if (!is_small_part(part)) {
            others.push_back(std::move(part));
            continue;
        }
        const Rect area = part.extent();
        const std::int64_t left = area.x.to_int64();
        const std::int64_t top = area.y.to_int64();
        const auto bitmap = part.share_bitmap(area);
        for (std::int64_t y = 0; y < bitmap->height(); ++y) {
            std::int64_t x = left;
            for (const Word word : bitmap->row(y)) {
                builder.add_word(x, top + y, word);
                x += word_bits;
            }
        }
    }
    others.push_back(std::move(builder).build());
    parts = std::move(others);
}

} // namespace

PendingUnion::PendingUnion(std::vector<Cells> pieces, Cells addition) : pieces_(std::move(pieces)) {
    pieces_.push_back(std::move(addition));
    while (pieces_.size() > 1 &&
           2 * pieces_.back().bytes() >= pieces_[pieces_.size() - 2].bytes()) {
        merge_top_two(pieces_);
    }
}

std::vector<Cells> PendingUnion::pieces() const {
    const std::scoped_lock lock(mutex_);
    return pieces_;
}

const Cells& PendingUnion::whole() const {
    const std::scoped_lock lock(mutex_);
    while (pieces_.size() > 1) {
        merge_top_two(pieces_);
    }
    return pieces_.front();
}

Cells union_of(std::vector<Cells> parts) {
    constexpr std::size_t fewest_to_gather = 16;
    // Where cells have states the earlier part wins, so those must keep their order.
    if (parts.size() >= fewest_to_gather && std::ranges::none_of(parts, &Cells::has_states)) {
        gather_small_parts(parts);
    }
    // Merging in pairs keeps most of the merges small.
    for (std::size_t gap = 1; gap < parts.size(); gap *= 2) {
        for (std::size_t i = 0; i + gap < parts.size(); i += 2 * gap) {
            parts[i] = parts[i] | std::exchange(parts[i + gap], {});
        }
    }
    return parts.empty() ? Cells() : parts.front();
}

Cells repeated(const Cells& cells, const Integer& count, const Integer& dx, const Integer& dy) {
    Cells result;
    Integer made = 0;
    for (std::uint64_t bit = count.bit_width(); bit-- > 0;) {
        result = result | result.translated(made * dx, made * dy);
        made *= 2;
        if (count.bit(bit)) {
            result = result | cells.translated(made * dx, made * dy);
            made += 1;
        }
    }
    return result;
}

} // namespace vivace::detail
