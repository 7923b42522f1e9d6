#include "support/oracle.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace vivace::test {

std::int64_t between(Random& random, std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(high - low + 1));
}

Matrix from_picture(const std::vector<std::string>& rows) {
    Matrix matrix;
    for (const std::string& row : rows) {
        matrix.emplace_back();
        for (const char cell : row) {
            matrix.back().push_back(cell == '.' ? 0 : 1);
        }
    }
    return matrix;
}

Matrix random_matrix(Random& random, std::int64_t width, std::int64_t height, double density) {
    Matrix matrix(height, std::vector<int>(width));
    for (auto& row : matrix) {
        for (int& cell : row) {
            cell = static_cast<double>(random() >> 11U) * 0x1p-53 < density ? 1 : 0;
        }
    }
    return matrix;
}

Rule random_rule(Random& random, bool allow_b0) {
    const bool b0 = allow_b0 && random() % 3 == 0;
    switch (random() % 3) {
    case 0:
        return {};
    case 1: {
        const auto some_counts = [&](char first) {
            std::string counts;
            for (char count = first; count <= '8'; ++count) {
                counts.append(random() % 2, count);
            }
            return counts;
        };
        const std::string births = some_counts('1');
        return fmt::format("B{}{}/S{}", b0 ? "0" : "", births, some_counts('0'));
    }
    default: {
        constexpr std::string_view base64 =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::string text = "MAP";
        text += base64[(random() % 32) + (b0 ? 32 : 0)];
        for (int i = 0; i < 84; ++i) {
            text += base64[random() % 64];
        }
        return text + base64[random() % 4 * 16];
    }
    }
}

Grid random_grid(Random& random, std::int64_t width, std::int64_t height) {
    const std::vector<const char*> forms = {
        "P{0},{1}",  "T{0},{1}",    "T{0}+{2},{1}", "T{0},{1}-{2}", "K{0}*,{1}",
        "K{0},{1}*", "K{0}*+1,{1}", "K{0},{1}*+1",  "C{0},{1}",     "S{0}"};
    const std::int64_t shift = between(random, 1, 5);
    return Grid::parse(
        fmt::format(fmt::runtime(forms[random() % forms.size()]), width, height, shift));
}

Matrix naive_step(const Matrix& board, const Rule& rule, Edges edges) {
    Matrix next = board;
    const auto height = std::ssize(board);
    for (std::int64_t y = 0; y < height; ++y) {
        const auto width = std::ssize(board[y]);
        for (std::int64_t x = 0; x < width; ++x) {
            unsigned neighbourhood = 0;
            for (std::int64_t row = y - 1; row <= y + 1; ++row) {
                for (std::int64_t column = x - 1; column <= x + 1; ++column) {
                    const bool inside = row >= 0 && row < height && column >= 0 && column < width;
                    const int cell = inside || edges == Edges::wrap
                                         ? board[(row + height) % height][(column + width) % width]
                                         : 0;
                    neighbourhood = (2 * neighbourhood) + cell;
                }
            }
            next[y][x] = rule.next(neighbourhood) ? 1 : 0;
        }
    }
    return next;
}

void for_each_simd(const std::function<void()>& check) {
    struct Restore {
        detail::Simd before = detail::active_simd();
        ~Restore() { detail::force_simd(before); }
    } const restore;
    for (const detail::Simd simd : detail::supported_simd()) {
        SCOPED_TRACE(std::string(detail::simd_name(simd)));
        detail::force_simd(simd);
        check();
    }
}

} // namespace vivace::test
