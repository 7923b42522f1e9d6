#include "format/formats.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/text/scan.hpp"
#include "format/streams.hpp"

namespace vivace::detail {

std::span<const FormatEntry> format_table() {
    using enum Capacity::Grids;
    using enum Capacity::Listed;
    // clang-format off
    static constexpr FormatEntry table[] = {
        {.format = Format::mc, .name = "mc", .announcement = "[m2]", .read = read_macrocell,
         .signatures = "[M2]", .stream = stream_macrocell, .write = write_macrocell,
         .holds = {.states = true, .rule = true, .comments = true, .generation = true,
                   .listed = distinct_squares}},
        {.format = Format::pbm, .name = "pbm", .read = read_pbm, .signatures = "P1 P4",
         .stream = stream_pbm, .write = write_pbm,
         .holds = {.rule = true, .comments = true, .generation = true, .grids = boards,
                   .empty_board = true, .most_cells = 1LL << 36U}},
        {.format = Format::npy, .name = "npy", .signatures = "\x93NUMPY", .stream = stream_npy,
         .write = write_npy,
         .holds = {.states = true, .grids = dead_edges, .empty_board = true,
                   .rules = matrix_rules}},
        {.format = Format::png, .name = "png", .signatures = "\x89PNG", .decode = decode_png},
        {.format = Format::jpeg, .name = "jpeg", .signatures = "\xFF\xD8\xFF",
         .decode = decode_jpeg},
        {.format = Format::gif, .name = "gif", .signatures = "GIF87a GIF89a", .decode = decode_gif},
        {.format = Format::pgm, .name = "pgm", .signatures = "P2 P5", .decode = decode_netpbm},
        {.format = Format::ppm, .name = "ppm", .signatures = "P3 P6 P7", .decode = decode_netpbm},
        {.format = Format::mcell, .name = "mcell", .announcement = "#mcell", .read = read_mcell},
        {.format = Format::dblife, .name = "dblife", .find = find_dblife, .read = read_dblife},
        {.format = Format::apgcode, .name = "apgcode", .find = find_apgcodes, .read = read_apgcode},
        {.format = Format::json, .name = "json", .find = find_bracketed, .read = read_bracketed,
         .write = write_json,
         .holds = {.states = true, .grids = dead_edges, .empty_board = true,
                   .rules = matrix_rules}},
        {.format = Format::rle, .name = "rle", .find = find_bare_rle, .read = read_rle,
         .write = write_rle,
         .holds = {.states = true, .rule = true, .comments = true, .generation = true,
                   .listed = live_cells}},
        {.format = Format::life106, .name = "life106", .extensions = "lif life",
         .announcement = "#life 1.06", .find = find_bare_life, .read = read_life,
         .write = write_life106,
         .holds = {.rule = true, .listed = live_cells, .widest = "2^64"}},
        {.format = Format::life105, .name = "life105", .announcement = "#life 1.0",
         .read = read_life},
        {.format = Format::positions, .name = "positions", .read = read_life},
        {.format = Format::cells, .name = "cells", .find = find_pictures, .read = read_picture,
         .write = write_picture, .holds = {.rule = true, .comments = true}},
        {.format = Format::csv, .name = "csv", .find = find_table, .read = read_table,
         .write = write_csv, .holds = {.states = true, .grids = dead_edges, .rules = matrix_rules}},
    };
    // clang-format on
    return table;
}

const FormatEntry& entry_of(Format format) {
    return *std::ranges::find(format_table(), format, &FormatEntry::format);
}

std::string_view format_name(Format format) {
    return entry_of(format).name;
}

std::optional<Format> format_named(std::string_view name) {
    for (const FormatEntry& entry : format_table()) {
        if (scan::is(name, entry.name)) {
            return entry.format;
        }
    }
    return std::nullopt;
}

bool is_writable(Format format) {
    return entry_of(format).write != nullptr;
}

bool holds_states(Format format) {
    return entry_of(format).holds.states;
}

bool is_image(Format format) {
    return entry_of(format).decode != nullptr;
}

bool is_bare_matrix(Format format) {
    return entry_of(format).holds.grids == Capacity::Grids::dead_edges;
}

std::vector<std::string_view> format_names(bool only_writable) {
    std::vector<std::string_view> names;
    for (std::size_t index = 0; index < format_table().size(); ++index) {
        if (const auto format = static_cast<Format>(index); !only_writable || is_writable(format)) {
            names.push_back(format_name(format));
        }
    }
    return names;
}

bool names_picture(const std::filesystem::path& file) {
    constexpr std::array<std::string_view, 6> drawn{".png", ".gif",  ".svg",
                                                    ".mp4", ".webm", ".html"};
    const std::string extension = scan::lower_case(file.extension().string());
    return std::ranges::find(drawn, extension) != drawn.end();
}

namespace {

std::string extension_past_gzip(const std::filesystem::path& file) {
    const bool compressed = scan::is(file.extension().string(), ".gz");
    return scan::lower_case((compressed ? file.stem() : file).extension().string());
}

} // namespace

std::optional<std::string> why_misnamed(const std::filesystem::path& file) {
    // Other endings, such as .txt, .out or .1, promise nothing.
    std::string_view foreign =
        ".png .gif .apng .svg .svgz .jpg .jpeg .bmp .tif .tiff .webp .avif .heic .ico .pgm .ppm "
        ".pam .pdf .ps .eps .mp4 .m4v .webm .mkv .mov .avi .mpg .mpeg .html .htm .xml .yaml .yml "
        ".toml .doc .docx .rtf .xls .xlsx .ods .tsv .npz .mat .h5 .hdf5 .nc .pkl .pickle .pt "
        ".parquet .zip .tar .tgz .7z .rar .bz2 .xz .zst .mcl .l .rle3 .rule .table .tree";
    const std::string extension = extension_past_gzip(file);
    while (!foreign.empty()) {
        if (scan::take_word(foreign) == extension) {
            return fmt::format("patterns are not saved as {}; end the name in .rle, .mc, .cells, "
                               ".lif, .pbm, .json, .csv or .npy",
                               extension);
        }
    }
    return std::nullopt;
}

std::optional<Format> format_of_extension(const std::filesystem::path& file) {
    const std::string extension = extension_past_gzip(file);
    for (const FormatEntry& entry : format_table()) {
        std::string_view others = entry.extensions;
        for (auto word = entry.name; entry.write && !word.empty(); word = scan::take_word(others)) {
            if (scan::is(extension, "." + std::string(word))) {
                return entry.format;
            }
        }
    }
    return std::nullopt;
}

} // namespace vivace::detail
