/// A plain set of cells, as the model that both forms of `Cells` are checked against.
#pragma once

#include <set>
#include <utility>

#include "pattern/cells.hpp"
#include "support/oracle.hpp"

namespace vivace::test {

using Place = std::pair<std::int64_t, std::int64_t>;
using Model = std::set<Place>;

/// A few clumps and stray cells, within about 200 of the origin.
inline Model random_model(Random& random) {
    Model model;
    for (auto clumps = between(random, 0, 4); clumps > 0; --clumps) {
        const auto left = between(random, -130, 60);
        const auto top = between(random, -130, 60);
        const auto width = between(random, 1, 140);
        const auto height = between(random, 1, 70);
        for (auto count = between(random, 1, 120); count > 0; --count) {
            model.emplace(left + between(random, 0, width), top + between(random, 0, height));
        }
    }
    return model;
}

/// In a bitmap with random margins, or in the tree made from that.
inline detail::Cells cells_of(const Model& model, bool as_tree, Random& random) {
    const std::int64_t left = between(random, -280, -210);
    const std::int64_t top = between(random, -280, -210);
    detail::Bitmap bitmap(between(random, 210, 280) - left, between(random, 210, 280) - top);
    for (const auto& [x, y] : model) {
        bitmap.set(x - left, y - top);
    }
    const detail::Cells cells(std::move(bitmap), left, top);
    return as_tree ? detail::Cells(cells.tree()) : cells;
}

inline void add_word_to(Model& model, std::int64_t x, std::int64_t y, detail::Word word) {
    for (; word != 0; word &= word - 1) {
        model.emplace(x + std::countr_zero(word), y);
    }
}

inline Model model_of(const detail::Cells& cells) {
    Model model;
    if (const auto box = cells.bounds()) {
        cells.for_each_span(
            *box, [&](std::int64_t x, std::int64_t y, std::span<const detail::Word> words) {
                for (std::int64_t i = 0; i < std::ssize(words); ++i) {
                    add_word_to(model, box->x.to_int64() + x + (64 * i), box->y.to_int64() + y,
                                words[i]);
                }
            });
    }
    return model;
}

} // namespace vivace::test
