#include "player/stage.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "render/picture.hpp"

namespace vivace::cli {
namespace {

constexpr int closest_zoom = -2;

/// The bit that Unicode gives each dot of a braille character, by row and column.
constexpr std::array<std::array<std::uint8_t, 2>, 4> braille_bits{
    {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}};
constexpr char32_t blank_braille = U'\u2800';
/// By the same bits, for a column of two dots.
constexpr std::u32string_view half_blocks = U" ▀▄█";
constexpr std::u32string_view ascii_blocks = U" \"o8";

Terminal::Style style_of(detail::Ink densest) {
    static const detail::Ink dense = detail::ink_of_density(48);
    static const detail::Ink middling = detail::ink_of_density(6);
    if (densest >= dense) {
        return Terminal::Style::dense;
    }
    return densest >= middling ? Terminal::Style::middling : Terminal::Style::sparse;
}

} // namespace

void Stage::fit(const Rect& scene) {
    centre_x_ = scene.x + scene.width / 2;
    centre_y_ = scene.y + scene.height / 2;
    // Two spare columns and rows hold a board's border, and absorb rounding.
    const detail::Zoom zoom =
        detail::zoom_to_fit(scene, std::max(columns() - 2, 2), std::max(2 * (rows() - 2), 2), 2);
    zoom_ = zoom.magnification > 1 ? -1 : static_cast<int>(zoom.level);
}

void Stage::pan(int rightward, int downward) {
    const auto cells_in = [&](int column_widths) {
        return std::max(Integer(1),
                        (Integer(column_widths) << (zoom_ - closest_zoom)) >> -closest_zoom);
    };
    centre_x_ += rightward * cells_in(std::max(columns() / 8, 1));
    centre_y_ += downward * cells_in(2 * std::max(rows() / 8, 1));
}

void Stage::zoom_out(int steps) {
    zoom_ = std::max(zoom_ + steps, closest_zoom);
}

void Stage::draw(std::vector<std::uint8_t> view, const Rule& rule, const Grid& grid) const {
    struct Character {
        std::uint8_t dots = 0;
        /// The highest ink in its upper and in its lower half.
        std::array<detail::Ink, 2> inks{};
    };
    const int across = dots_per_column();
    const std::u32string_view blocks = terminal_.has_unicode() ? half_blocks : ascii_blocks;
    detail::Picture picture(shot(), std::move(view), false, rule.states());
    const detail::Palette palette = detail::palette_of(Theme::dark, rule);
    const bool has_two_colours = across == 1 && terminal_.has_unicode() && terminal_.has_colours();
    for (int row = 0; row < rows(); ++row) {
        std::vector<Character> line(columns());
        for (int dot_row = 0; dot_row < 2 * across; ++dot_row) {
            const auto inks = picture.row((2 * across * row) + dot_row);
            for (int x = 0; x < picture.width(); ++x) {
                if (inks[x] != detail::ink::background) {
                    Character& character = line[x / across];
                    character.dots |= braille_bits[dot_row][x % across];
                    detail::Ink& highest = character.inks[dot_row / across];
                    highest = std::max(highest, inks[x]);
                }
            }
        }
        for (int column = 0; column < columns(); ++column) {
            const auto [dots, inks] = line[column];
            if (dots == 0) {
                continue;
            }
            const char32_t glyph = uses_braille() ? blank_braille + dots : blocks[dots];
            if (rule.states() == 2) {
                terminal_.put(column, row, glyph, style_of(std::ranges::max(inks)));
            } else if (has_two_colours && glyph == blocks.back() && inks[0] != inks[1]) {
                terminal_.put(column, row, blocks[1], palette[inks[0]], palette[inks[1]]);
            } else {
                terminal_.put(column, row, glyph, palette[std::ranges::max(inks)]);
            }
        }
    }
    draw_border(grid);
}

std::string Stage::scale() const {
    const detail::Zoom zoom = shot().zoom;
    return zoom.level > 16 ? fmt::format("1:2^{}", zoom.level)
                           : fmt::format("{}:{}", zoom.magnification, 1U << zoom.level);
}

detail::Shot Stage::shot() const {
    const int level = zoom_ - (uses_braille() ? 1 : 0);
    const detail::Zoom zoom{static_cast<std::uint32_t>(std::max(level, 0)),
                            1 << std::max(-level, 0)};
    const int width = columns() * dots_per_column();
    const int height = 2 * rows() * dots_per_column();
    return {zoom.pixel_of(centre_x_) - width / 2, zoom.pixel_of(centre_y_) - height / 2, width,
            height, zoom};
}

void Stage::draw_border(const Grid& grid) const {
    const detail::Shot view = shot();
    // The characters just before and just after the grid in one direction; off stage if endless.
    const auto sides = [&](bool is_bounded, std::int64_t size, const Integer& first_dot, int dots,
                           int length) {
        const auto on_stage = [&](const Integer& place) {
            return static_cast<int>(std::clamp<Integer>(place, -1, length).to_int64());
        };
        const Integer last_dot = view.zoom.pixel_of(size - 1) + view.zoom.magnification - 1;
        return is_bounded ? std::pair{on_stage(-first_dot / dots - 1),
                                      on_stage((last_dot - first_dot) / dots + 1)}
                          : std::pair{-1, length};
    };
    const auto [left, right] =
        sides(grid.has_width(), grid.width(), view.x, dots_per_column(), columns());
    const auto [top, bottom] =
        sides(grid.has_height(), grid.height(), view.y, 2 * dots_per_column(), rows());

    const std::u32string_view pieces = terminal_.has_unicode() ? U"┌─┐│ │└─┘" : U"+-+| |+-+";
    const auto third = [](int place, int first, int last) {
        return place == first ? 0 : 1 + static_cast<int>(place == last);
    };
    for (int row = std::max(top, 0); row <= std::min(bottom, rows() - 1); ++row) {
        for (int column = std::max(left, 0); column <= std::min(right, columns() - 1); ++column) {
            const char32_t piece =
                pieces[(3 * third(row, top, bottom)) + third(column, left, right)];
            if (piece != U' ') {
                terminal_.put(column, row, piece, Terminal::Style::faint);
            }
        }
    }
}

} // namespace vivace::cli
