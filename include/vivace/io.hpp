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

/// `life105`, `mcell`, `apgcode` and `positions` (any list of x and y) are read but not written.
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
    apgcode,
    npy,
    positions
};

/// Receives one-line remarks that are not errors, such as a skipped header row.
using NoteCallback = std::function<void(std::string_view)>;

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
