/// Reading and writing patterns, for front ends: the parts of `vivace/io.hpp` taken one by one.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/io.hpp>

namespace vivace::detail {

inline constexpr std::array all_formats{
    Format::json, Format::csv, Format::rle,     Format::cells, Format::life106,
    Format::mc,   Format::pbm, Format::life105, Format::mcell, Format::apgcode};

/// Whether `format` holds the true states of cells, and nothing else.
constexpr bool is_bare_matrix(Format format) {
    return format == Format::json || format == Format::csv;
}

/// `json`, `rle`, `life106` and so on.
std::string_view format_name(Format format);
std::optional<Format> format_named(std::string_view name);
bool is_writable(Format format);
std::vector<std::string_view> format_names(bool only_writable);
/// Looks past a final `.gz`.
std::optional<Format> format_of_extension(const std::filesystem::path& file);
/// Whether the extension is `.png` or `.gif`.
bool names_picture(const std::filesystem::path& file);

struct Loaded {
    Pattern pattern;
    Format format = Format::rle;
};

/// `name` is what messages call the input.
Loaded load_descriptor(int descriptor, std::string_view name, const ReadOptions& options);
Loaded load_file(const std::filesystem::path& file, const ReadOptions& options);
/// Suggests a built-in name if the text is nearly one.
Loaded load_text(std::string_view text, std::string_view name, const ReadOptions& options);

std::vector<std::string_view> builtin_names();

/// Where bytes go. Failures throw `Error`, naming the file and the cause.
class Sink {
public:
    Sink() = default;
    Sink(const Sink&) = delete;
    Sink(Sink&&) = delete;
    Sink& operator=(const Sink&) = delete;
    Sink& operator=(Sink&&) = delete;
    virtual ~Sink() = default;

    virtual void write(std::string_view bytes) = 0;
    /// Makes the output final. Without it, a file keeps its old content.
    virtual void commit() = 0;
};

/// Replaces `file` atomically and durably on `commit`, compressing if its name ends in `.gz`.
/// An unwritable place fails here, so open it before the work.
std::unique_ptr<Sink> open_file_sink(const std::filesystem::path& file);
/// The descriptor that a name such as /dev/stdout stands for.
std::optional<int> descriptor_named(std::string_view path);
std::unique_ptr<Sink> open_descriptor_sink(int descriptor, std::string name);

/// Why `format` cannot hold `pattern` at all, if so.
std::optional<std::string> why_unwritable(const Pattern& pattern, Format format);
/// Writes without committing. Throws `Error` before the first byte if `why_unwritable`.
void save(const Pattern& pattern, Format format, Sink& sink, const NoteCallback& on_note);

} // namespace vivace::detail
