/// Reading and writing patterns, for front ends: the parts of `vivace/io.hpp` taken one by one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/io.hpp>

#include "format/bytes/byte_reader.hpp"
#include "format/bytes/sink.hpp"
#include "format/mark.hpp"

namespace vivace::detail {

/// Whether `format` holds the true states of cells, and nothing else.
bool is_bare_matrix(Format format);
/// `json`, `rle`, `life106` and so on.
std::string_view format_name(Format format);
std::optional<Format> format_named(std::string_view name);
bool is_writable(Format format);
bool is_image(Format format);
bool holds_states(Format format);
std::vector<std::string_view> format_names(bool only_writable);
/// Looks past a final `.gz`.
std::optional<Format> format_of_extension(const std::filesystem::path& file);
/// Whether the extension is that of a picture or a film which can be drawn.
bool names_picture(const std::filesystem::path& file);
/// Why no pattern should go by this name: its extension is of a format that is not written.
std::optional<std::string> why_misnamed(const std::filesystem::path& file);

/// For `ReadOptions::pick`. The first is loaded as usual, and has the others as its `rest`.
constexpr std::size_t every_pattern = SIZE_MAX;

/// Patterns are numbered from 1.
inline std::size_t first_pick(const ReadOptions& options) {
    return options.pick == every_pattern ? 1 : std::max<std::size_t>(options.pick, 1);
}
inline bool is_picked(std::size_t number, const ReadOptions& options) {
    return options.pick == every_pattern || number == first_pick(options);
}

struct Loaded {
    Pattern pattern;
    Format format = Format::rle;
    /// Set for a checkpoint. It has been checked, and is no longer among the comments.
    std::optional<CheckpointMark> mark{};
    /// How many patterns the input holds, as far as it was read.
    std::size_t count = 1;
    /// Whether the input gave a rule, even Life.
    bool names_rule = false;
    /// What a picture on the plane covers, dead cells included, and whether it drew every one.
    std::optional<Rect> drawn{};
    bool drawn_in_full = false;
    /// From a reader: what the input has and the pattern lacks, besides other patterns and text.
    std::vector<std::string> left_out{};
    /// From a reader: the error to give if the pattern is to stay on a grid that it does not fit.
    std::string misfit{};
    std::vector<Loaded> rest{};
};

/// What front ends add to the public options.
struct LoadOptions : ReadOptions {
    /// The file that the bytes are from, if any.
    std::filesystem::path file{};
    /// A pattern that does not fit its own grid is put on the plane, and not refused.
    bool gets_new_grid = false;
    /// For input that names no rule, in place of Life.
    Rule default_rule{};
    /// Rule files that come with the input, and win over those in folders.
    std::vector<RuleFile> rule_files{};

    Rule unnamed_rule() const { return rule.value_or(default_rule); }
};

/// `name` is what messages call the input. These keep its own rule if that can be read: the caller
/// applies `options.rule`.
Loaded load_bytes(ByteReader bytes, std::string_view name, LoadOptions options);
Loaded load_descriptor(int descriptor, std::string_view name, const LoadOptions& options);
Loaded load_file(const std::filesystem::path& file, LoadOptions options);
/// Suggests a built-in name if the text is nearly one.
Loaded load_text(std::string_view text, std::string_view name, const LoadOptions& options);

/// `options`, with the folder of `file` first among those for rule files.
ReadOptions beside(const std::filesystem::path& file, ReadOptions options);

std::vector<std::string_view> builtin_names();

/// Why `format` cannot hold `pattern` at all, if so.
std::optional<std::string> why_unwritable(const Pattern& pattern, Format format);
/// Writes without committing. Throws `Error` before the first byte if `why_unwritable`.
/// With an `origin` it writes a checkpoint of the run that began there.
void save(const Pattern& given, Format format, Sink& sink, const NoteCallback& on_note,
          const std::optional<Fingerprint>& origin = {});

/// Whether `pattern`, or one that it was made from, was read from `file`.
bool was_read_from(const Pattern& pattern, const std::filesystem::path& file);
/// Throws `Error` if `pattern` was read from `file`, and saving it there as `format` would lose
/// something: what its reader left out, or what the format has no place for.
void check_nothing_lost(const Pattern& pattern, const std::filesystem::path& file, Format format);
/// The format to save `pattern` in, after every check. `requested` wins over the extension.
Format checked_format(const Pattern& pattern, const std::filesystem::path& file,
                      std::optional<Format> requested);

} // namespace vivace::detail
