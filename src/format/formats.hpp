/// The one table of formats, and the functions in its rows, each from its format's folder.
///
/// Finders are lenient and never throw; readers are strict. So a mistyped pattern is claimed by its
/// own format and gets that format's error, instead of being passed over as prose.
#pragma once

#include <span>

#include "core/rule/traits.hpp"
#include "format/streams.hpp"
#include "format/text/document.hpp"

namespace vivace::detail {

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
/// Gives nothing, and takes no bytes, unless they start as its format does.
using StreamReader = std::optional<Loaded>(ByteReader& bytes, std::string_view name,
                                           const ReadOptions& options);
/// Takes a pattern that `why_unwritable` has passed, and does not commit.
using Writer = void(const Pattern& pattern, Sink& sink);
/// What other programs would misread in the file, if anything.
using Caveat = std::optional<std::string>(const Pattern& pattern);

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
    /// For files that need no decoding, and may be too large to hold.
    StreamReader* stream = nullptr;
    Writer* write = nullptr;
    Caveat* caveat = nullptr;
    Capacity holds{};
};

/// From the most telling look to the least, which is the order in which finders are tried.
std::span<const FormatEntry> format_table();
const FormatEntry& entry_of(Format format);

/// Whether the options pick the pattern with that number, from 1.
inline bool is_picked(std::size_t number, const ReadOptions& options) {
    return options.pick == every_pattern || number == std::max<std::size_t>(options.pick, 1);
}
/// What a reader gives for the patterns that it has picked out of `count`.
Loaded first_with_rest(std::vector<Loaded> picked, std::size_t count);

Finder find_announced, find_sized_boards, find_apgcodes, find_bracketed, find_bare_rle,
    find_bare_life, find_pictures, find_table;
Reader read_apgcode, read_bracketed, read_rle, read_life, read_picture, read_table, read_macrocell,
    read_mcell, read_pbm, read_npy;
StreamReader stream_macrocell, stream_pbm, stream_npy;
Writer write_json, write_rle, write_life106, write_picture, write_csv, write_macrocell, write_pbm,
    write_npy;
Caveat golly_caveat;

} // namespace vivace::detail
