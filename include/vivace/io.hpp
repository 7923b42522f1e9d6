#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/pattern.hpp>

namespace vivace {

/// Those after `pbm` are read but not written, except for `npy`. `positions` is any list of x and
/// y, and `ppm` includes PAM.
enum class Format : std::uint8_t {
    json,
    csv,
    rle,
    cells,
    life106,
    mc,
    pbm,
    life105,
    mcell,
    dblife,
    apgcode,
    npy,
    positions,
    png,
    jpeg,
    gif,
    pgm,
    ppm
};

/// Receives one-line remarks that are not errors, such as a skipped header row.
using NoteCallback = std::function<void(std::string_view)>;

/// How pixels become the cells of a board. Dark is alive, and transparent is dead. PGM holds
/// numbers, so there 0 is dead.
struct ImageOptions {
    /// The least level that is bright, up to 255, or in PGM the least number that is alive; by
    /// default 128 and 1. Below 1 it is a share of white.
    std::optional<double> threshold{};
    /// Greys become densities of live cells, and the threshold is the grey that gets half.
    bool dither = false;
    /// Bright is alive, or in PGM 0.
    bool invert = false;
    /// Scales the image to so many cells across. 0 means a cell for each pixel.
    std::int64_t width = 0;

    bool operator==(const ImageOptions&) const = default;
};

struct ReadOptions {
    /// By default the format is told from the content.
    std::optional<Format> format{};
    /// Which pattern to take from a text with several, from 1. 0 takes the first, with a note.
    std::size_t pick = 0;
    /// In bytes. 0 means most of the memory that this process may use.
    std::uint64_t memory = 0;
    NoteCallback on_note{};
    /// Takes the place of the input's own rule, and so says which states a matrix may hold.
    std::optional<Rule> rule{};
    /// A History or Super pattern keeps its states, but `identify`, `objects`, `find_matches` and
    /// `find_parent` look at its live cells. With true they look at the states; with false only the
    /// live cells are read, as they are with a two-state `rule`.
    std::optional<bool> keep_states{};
    /// Where to look for rule files, after the input's own text and folder. See `RuleOptions`.
    std::vector<std::string> rule_folders{};
    ImageOptions image{};
};

struct WriteOptions {
    /// By default the format comes from the file's extension, else it is RLE.
    std::optional<Format> format{};
    NoteCallback on_note{};
};

Pattern read(const std::filesystem::path& file, const ReadOptions& options = {});
/// Reads the content of a file, a pasted pattern, an apgcode or a built-in name such as `glider`.
Pattern parse(std::string_view text, const ReadOptions& options = {});

/// Replaces `file` atomically. A name that ends in `.gz` is compressed. Throws `Error` if the
/// pattern was read from that file, and something else in it would be lost.
void write(const Pattern& pattern, const std::filesystem::path& file,
           const WriteOptions& options = {});
/// What `write` would put in a file.
std::string to_string(const Pattern& pattern, Format format = Format::rle);

} // namespace vivace
