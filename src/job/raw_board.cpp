#include "job/raw_board.hpp"

#include <filesystem>
#include <fstream>

#include <fmt/core.h>

#include "format/mark.hpp"

namespace vivace::detail {
namespace {

std::optional<ParsedPbmHeader> peek_pbm(const std::filesystem::path& file,
                                        const ReadOptions& options) {
    std::error_code error;
    if (!is_regular_file(file, error)) {
        return std::nullopt;
    }
    constexpr std::size_t longest_header = std::size_t{1} << 20U;
    std::string start(longest_header, '\0');
    start.resize(
        std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    auto parsed =
        start.starts_with("P4") ? parse_pbm_header(start, file.string(), options) : std::nullopt;
    if (!parsed) {
        return std::nullopt;
    }
    const Grid& grid = parsed->header.grid;
    const std::uintmax_t needed = parsed->raster_offset + raster_bytes(grid);
    const std::uintmax_t size = file_size(file);
    if (size < needed) {
        throw Error(fmt::format("{}: the file has {} bytes, but a {}x{} board needs {}; it was "
                                "probably cut short, so copy it again",
                                file.string(), size, grid.width(), grid.height(), needed));
    }
    // The ordinary reader knows what more bytes can mean: a second image, or a mangled header.
    return size == needed ? parsed : std::nullopt;
}

} // namespace

std::optional<RawBoard> peek_raw_board(const std::string& name, const ReadOptions& options,
                                       const Overrides& overrides) {
    if (name == "-" || options.format.value_or(Format::pbm) != Format::pbm || options.pick > 1) {
        return std::nullopt;
    }
    const auto parsed = peek_pbm(name, overrides.for_reading(beside(name, options)));
    if (!parsed) {
        return std::nullopt;
    }
    const PbmHeader& stated = parsed->header;
    PbmHeader header = stated;
    header.rule = overrides.rule_for(stated.rule);
    header.grid = overrides.grid_for(stated.grid);
    if (!header.grid.is_board() || header.grid.width() != stated.grid.width() ||
        header.grid.height() != stated.grid.height()) {
        return std::nullopt;
    }
    return RawBoard{header, rule_for_fingerprint(stated.rule, stated.grid),
                    static_cast<std::int64_t>(parsed->raster_offset)};
}

} // namespace vivace::detail
