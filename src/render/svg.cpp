#include <bitset>

#include <fmt/core.h>

#include "core/work.hpp"
#include "render/encoders.hpp"

namespace vivace::detail {
namespace {

/// Starts a path; `end_of_path` ends it.
std::string path_in(Colour colour) {
    return fmt::format(R"(<path fill="#{:02x}{:02x}{:02x}" d=")", colour.red, colour.green,
                       colour.blue);
}
constexpr std::string_view end_of_path = "\"/>\n";

void write_runs_of(Ink wanted, const Picture& picture, Sink& sink) {
    const Viewport& squares = picture.viewport();
    for (std::int32_t y = 0; y < squares.height; ++y) {
        check_limits();
        std::string runs;
        for (std::int32_t x = 0, start = 0; x <= squares.width; ++x) {
            if (x < squares.width && picture.ink_at(x, y) == wanted) {
                continue;
            }
            if (x > start) {
                runs += fmt::format("M{} {}h{}v1h-{}z", start, y, x - start, x - start);
            }
            start = x + 1;
        }
        sink.write(runs.empty() ? runs : runs + '\n');
    }
}

} // namespace

void write_svg(const Picture& picture, const Palette& palette, Sink& sink) {
    const std::int32_t columns = picture.viewport().width;
    const std::int32_t rows = picture.viewport().height;
    sink.write(fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" )"
                           R"(viewBox="0 0 {} {}" shape-rendering="crispEdges">)"
                           "\n{}M0 0H{}V{}H0z{}",
                           picture.width(), picture.height(), columns, rows,
                           path_in(palette[ink::background]), columns, rows, end_of_path));
    std::bitset<256> used;
    for (std::int32_t y = 0; y < rows; ++y) {
        check_limits();
        for (std::int32_t x = 0; x < columns; ++x) {
            used.set(picture.ink_at(x, y));
        }
    }
    for (std::size_t index = ink::background + 1; index < palette.size(); ++index) {
        if (used[index]) {
            sink.write(path_in(palette[index]));
            write_runs_of(static_cast<Ink>(index), picture, sink);
            sink.write(end_of_path);
        }
    }
    if (picture.has_grid_lines()) {
        // A pixel wide, on the right of each cell and below it.
        const double line = static_cast<double>(columns) / picture.width();
        sink.write(path_in(palette[ink::grid_line]));
        for (std::int32_t x = 1; x <= columns; ++x) {
            sink.write(fmt::format("M{} 0v{}h-{:.4g}V0z", x, rows, line));
        }
        for (std::int32_t y = 1; y <= rows; ++y) {
            sink.write(fmt::format("M0 {}v-{:.4g}h{}V{}z", y, line, columns, y));
        }
        sink.write(end_of_path);
    }
    sink.write("</svg>\n");
}

} // namespace vivace::detail
