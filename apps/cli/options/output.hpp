#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "format/npy/npy.hpp"
#include "format/streams.hpp"
#include "frame/command.hpp"
#include "frame/interrupt.hpp"

namespace vivace::cli {

/// What a result took, and so whether it is worth saving when its format cannot hold it.
enum class Effort : std::uint8_t { none, a_moment, long_run };

/// Where a command's pattern goes, as `-o` and `--to` say. Make it before the work, so that an
/// unwritable place is found first.
class Output {
public:
    /// `input` is the format to use when neither option names one.
    Output(const Arguments& arguments, Format input);

    Format format() const { return format_; }
    /// Nothing for standard output.
    const std::optional<std::filesystem::path>& file() const { return file_; }
    /// Whether it is standard output, a pipe or a device, and not a file that can be replaced.
    bool is_stream() const { return is_stream_; }

    /// Throws `Error` if the format can hold no pattern with this rule and grid.
    void check_holds(const Rule& rule, const Grid& grid) const;
    /// The same, and if the file is the source of `pattern` and something in it would be lost.
    void check_holds(const Pattern& pattern) const;
    /// Throws `Error` if `count` generations from `first` could not wait for `commit`.
    void check_holds_series(const Pattern& first, const Integer& count) const;
    /// For random updates, whose luck goes by the generation.
    void warn_if_generation_is_lost() const;
    /// Writes and commits, once. If the format cannot hold the pattern, at all or within the
    /// memory, it throws `Error`, having saved a pattern that took effort in another.
    void write(const Pattern& pattern, Effort effort = Effort::none);
    /// For a result that a signal has cut short: writing it is then not given up for that signal.
    void outlast_signal() { outlasts_signal_ = true; }
    /// In place of `write`, for a series of patterns. The reader of a stream gets each at once,
    /// except in NumPy's format, where they make one array.
    void append(const Pattern& pattern);
    void commit();
    /// In place of `write`, for a command that writes the format and commits by itself.
    detail::Sink& sink() { return *sink_; }
    /// Saves what took effort as `format`, and says where, as the end of an error message.
    std::string rescue(const Pattern& pattern, Format format, Effort effort) const;

private:
    void put(const Pattern& pattern);
    void refuse_if_unwritable(const Pattern& pattern, Effort effort) const;

    std::optional<std::filesystem::path> file_;
    Format format_;
    bool is_misnamed_ = false;
    bool is_stream_ = false;
    bool is_empty_ = true;
    bool outlasts_signal_ = false;
    std::unique_ptr<detail::Sink> sink_;
    /// What `--time-limit` gave, in seconds.
    std::optional<double> time_limit_;
    detail::NpyStack stack_;
};

} // namespace vivace::cli
