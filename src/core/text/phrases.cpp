#include "core/text/phrases.hpp"

#include <vector>

#include "core/text/scan.hpp"

namespace vivace::detail {

std::string list_in_words(std::span<const std::string_view> words) {
    std::string list;
    for (std::size_t index = 0; index < words.size(); ++index) {
        list += index == 0 ? "" : index + 1 == words.size() ? " or " : ", ";
        list += words[index];
    }
    return list;
}

std::size_t slips_between(std::string_view a, std::string_view b) {
    const std::size_t stride = b.size() + 1;
    std::vector<std::size_t> table((a.size() + 1) * stride);
    const auto at = [&](std::size_t i, std::size_t j) -> auto& { return table[(i * stride) + j]; };
    const auto same = [&](std::size_t i, std::size_t j) {
        return scan::folded(a[i - 1]) == scan::folded(b[j - 1]);
    };
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            at(i, j) = i == 0 || j == 0 ? i + j
                                        : std::min({at(i - 1, j) + 1, at(i, j - 1) + 1,
                                                    at(i - 1, j - 1) + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                at(i, j) = std::min(at(i, j), at(i - 2, j - 2) + 1);
            }
        }
    }
    return table.back();
}

std::string name_key(std::string_view name) {
    std::string key = scan::lower_case(name);
    std::erase_if(key, [](char c) { return scan::space(c) || scan::one_of(c, "-_'&"); });
    return key;
}

std::optional<std::string_view> nearest_word(std::string_view word,
                                             std::span<const std::string_view> candidates) {
    const std::string typed = name_key(word);
    // Slips count double, so that a part of a name ranks between one slip and none.
    std::size_t best = typed.size() < 3 ? 1 : typed.size() < 6 ? 3 : 5;
    std::optional<std::string_view> nearest;
    for (const std::string_view candidate : candidates) {
        const std::string meant = name_key(candidate);
        std::size_t distance = best;
        if (typed.size() >= 3 && (meant.starts_with(typed) || meant.ends_with(typed))) {
            distance = meant == typed ? 0 : 1;
        } else if (typed.size() < meant.size() + best) {
            distance = 2 * slips_between(typed, meant);
        }
        if (distance < best) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

} // namespace vivace::detail
