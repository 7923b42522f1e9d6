/// The one table of formats, and the functions in its rows, each from its format's folder.
///
/// Finders are lenient and never throw; readers are strict. So a mistyped pattern is claimed by its
/// own format and gets that format's error, instead of being passed over as prose.
#pragma once

#include <span>

#include "core/rule/traits.hpp"
#include "format/input.hpp"
#include "format/text/document.hpp"

namespace vivace::detail {

class ImageFile;

/// What a format can hold.
struct Capacity {
    enum class Grids : std::uint8_t { dead_edges, boards, all };
    /// What its size follows.
    enum class Listed : std::uint8_t { live_cells, all_cells, distinct_squares };

    bool states = false;
    bool rule = false;
    bool comments = false;
    /// Whatever it is. One with a rule holds it at least where the rule needs it.
    bool generation = false;
    Grids grids = Grids::all;
    /// A board of width or height 0.
    bool empty_board = false;
    Listed listed = Listed::all_cells;
    /// Golly keeps coordinates in 32 bits, and will not write RLE beyond this either.
    std::string_view widest = "1e9";
    /// Keeps a file to some gigabytes, and lets through any board of 65536 x 65536.
    std::int64_t most_cells = std::int64_t{1} << 32U;
    RuleNeeds rules = golly_rules;
};

/// `states` is how many a matrix may hold.
using Finder = void(std::string_view text, int states, const PassageVisitor& visit);
using Reader = Loaded(const Document& document, const Passage& passage);
/// For bytes that start with a signature of its format. It may give nothing, and leave them to be
/// read as text.
using StreamReader = std::optional<Loaded>(Input& input);
using ImageDecoder = void(ImageFile& file);
/// Takes a pattern that `why_unwritable` has passed, and does not commit.
using Writer = void(const Pattern& pattern, Sink& sink);

struct FormatEntry {
    Format format;
    std::string_view name;
    /// Those that choose it for writing, besides its name.
    std::string_view extensions{};
    /// How a line that starts such a pattern begins, in lower case.
    std::string_view announcement{};
    /// For a pattern that does not announce itself.
    Finder* find = nullptr;
    Reader* read = nullptr;
    /// How its files may start, if they need no decoding as text, and may be too large to hold.
    std::string_view signatures{};
    StreamReader* stream = nullptr;
    /// In place of `stream`, for pixels, which `ImageOptions` make into cells.
    ImageDecoder* decode = nullptr;
    Writer* write = nullptr;
    Capacity holds{};
};

/// From the most telling look to the least, which is the order in which finders are tried.
std::span<const FormatEntry> format_table();
const FormatEntry& entry_of(Format format);

Finder find_announced, find_sized_boards, find_dblife, find_apgcodes, find_bracketed, find_bare_rle,
    find_bare_life, find_pictures, find_table;
Reader read_apgcode, read_bracketed, read_rle, read_life, read_picture, read_table, read_macrocell,
    read_mcell, read_dblife, read_pbm;
StreamReader stream_macrocell, stream_pbm, stream_npy;
ImageDecoder decode_png, decode_jpeg, decode_gif, decode_netpbm;
Writer write_json, write_rle, write_life106, write_picture, write_csv, write_macrocell, write_pbm,
    write_npy;

/// What Golly would misread in its RLE, if anything.
std::optional<std::string> golly_caveat(const Pattern& pattern);

} // namespace vivace::detail
