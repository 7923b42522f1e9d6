/// The names and file extensions of the formats.

#include <array>

#include "core/text/scan.hpp"
#include "format/streams.hpp"

namespace vivace::detail {
namespace {

/// In the order of `Format`.
constexpr std::array<std::string_view, all_formats.size()> format_spellings = {
    "json", "csv", "rle", "cells", "life106", "mc", "pbm", "life105", "mcell", "apgcode"};

} // namespace

std::string_view format_name(Format format) {
    return format_spellings.at(static_cast<std::size_t>(format));
}

std::optional<Format> format_named(std::string_view name) {
    for (std::size_t index = 0; index < format_spellings.size(); ++index) {
        if (scan::is(name, format_spellings[index])) {
            return static_cast<Format>(index);
        }
    }
    return std::nullopt;
}

bool is_writable(Format format) {
    return format != Format::life105 && format != Format::mcell && format != Format::apgcode;
}

std::vector<std::string_view> format_names(bool only_writable) {
    std::vector<std::string_view> names;
    for (const Format format : all_formats) {
        if (!only_writable || is_writable(format)) {
            names.push_back(format_name(format));
        }
    }
    return names;
}

bool names_picture(const std::filesystem::path& file) {
    return scan::is(file.extension().native(), ".png") ||
           scan::is(file.extension().native(), ".gif");
}

std::optional<Format> format_of_extension(const std::filesystem::path& file) {
    const bool compressed = scan::is(file.extension().native(), ".gz");
    const std::string extension = (compressed ? file.stem() : file).extension().native();
    if (scan::is(extension, ".lif") || scan::is(extension, ".life")) {
        return Format::life106;
    }
    const auto format = extension.empty() ? std::nullopt : format_named(extension.substr(1));
    return format && is_writable(*format) ? format : std::nullopt;
}

} // namespace vivace::detail
