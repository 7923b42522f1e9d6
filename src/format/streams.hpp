/// Reading and writing patterns, for front ends: the parts of `vivace/io.hpp` taken one by one.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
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
bool holds_states(Format format);
std::vector<std::string_view> format_names(bool only_writable);
/// Looks past a final `.gz`.
std::optional<Format> format_of_extension(const std::filesystem::path& file);
/// Whether the extension is `.png` or `.gif`.
bool names_picture(const std::filesystem::path& file);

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
};

/// `name` is what messages call the input. These keep its own rule if that can be read: the caller
/// applies `options.rule`.
Loaded load_bytes(ByteReader bytes, std::string_view name, ReadOptions options);
Loaded load_descriptor(int descriptor, std::string_view name, const ReadOptions& options);
Loaded load_file(const std::filesystem::path& file, const ReadOptions& options);
/// Suggests a built-in name if the text is nearly one.
Loaded load_text(std::string_view text, std::string_view name, const ReadOptions& options);

/// `options`, with the folder of `file` first among those for rule files.
ReadOptions beside(const std::filesystem::path& file, ReadOptions options);

std::vector<std::string_view> builtin_names();

/// Why `format` cannot hold `pattern` at all, if so.
std::optional<std::string> why_unwritable(const Pattern& pattern, Format format);
/// Writes without committing. Throws `Error` before the first byte if `why_unwritable`.
/// With an `origin` it writes a checkpoint of the run that began there.
void save(const Pattern& given, Format format, Sink& sink, const NoteCallback& on_note,
          const std::optional<Fingerprint>& origin = {});

/// Writes one NumPy array of shape (patterns, rows, columns), over a frame that holds them all.
/// Like `save`, it does not commit, and throws `Error` before the first byte.
void write_npy_stack(std::span<const Pattern> patterns, Sink& sink);

} // namespace vivace::detail
