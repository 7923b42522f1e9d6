#include "options/output.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/core.h>

#include "core/system/machine.hpp"
#include "format/formats.hpp"
#include "frame/console.hpp"
#include "job/output.hpp"
#include "options/options.hpp"
#include "platform/file.hpp"
#include "platform/terminal.hpp"

namespace vivace::cli {
namespace {

std::optional<std::filesystem::path> output_file(const Arguments& arguments) {
    const auto name = arguments.text("--output");
    return !name || name == "-" ? std::nullopt : std::optional<std::filesystem::path>(*name);
}

bool is_terminal(const std::optional<std::filesystem::path>& file) {
    return file ? platform::is_terminal(*file) : platform::is_terminal(platform::standard_output);
}

} // namespace

Output::Output(const Arguments& arguments, Format input)
    : file_(output_file(arguments)),
      format_(detail::choose_output_format(
          detail::format_named(arguments.text("--to").value_or("")), file_, input)),
      time_limit_(arguments.seconds("--time-limit")),
      stack_(detail::resolve_memory(read_options(arguments).memory)) {
    if (format_ == Format::pbm && is_terminal(file_)) {
        throw UsageError("stdout: PBM is binary, and this is a terminal; give -o FILE, or a text "
                         "format such as --to cells");
    }
    if (file_ && !arguments.has("--to") && !detail::format_of_extension(*file_)) {
        const std::filesystem::path extension = file_->extension();
        is_misnamed_ = !extension.empty() && extension != ".txt" && extension != ".gz";
    }
    sink_ = file_ ? detail::open_file_sink(*file_)
                  : detail::open_descriptor_sink(platform::standard_output, "stdout");
    std::error_code ignored;
    is_stream_ = !file_ || platform::descriptor_named(*file_) || platform::is_device_name(*file_) ||
                 is_other(*file_, ignored);
}

void Output::check_holds(const Rule& rule, const Grid& grid) const {
    if (format_ == Format::pbm && grid.is_board()) {
        return; // A huge one is refused only if it is nearly empty, which cannot be known yet.
    }
    Pattern smallest;
    smallest.set_rule(rule);
    smallest.set_grid(grid);
    if (!grid.is_board()) {
        smallest.set(0, 0); // With neither a size nor a cell, there would be no row for CSV.
    }
    refuse_if_unwritable(smallest, Effort::none);
}

void Output::check_holds(const Pattern& pattern) const {
    if (file_) {
        detail::check_nothing_lost(pattern, *file_, format_);
    }
    check_holds(pattern.rule(), pattern.grid());
}

void Output::check_holds_series(const Pattern& first, const Integer& count) const {
    if (format_ == Format::npy) {
        stack_.check_room(first, count);
    }
}

void Output::warn_if_generation_is_lost() const {
    if (!detail::entry_of(format_).holds.generation && !is_terminal(file_)) {
        note(fmt::format("{} does not record the generation, so a random run cannot be continued "
                         "from it exactly; rle, mc and pbm do",
                         detail::format_name(format_)));
    }
}

void Output::refuse_if_unwritable(const Pattern& pattern, Effort effort) const {
    if (const std::optional<std::string> why = detail::why_unwritable(pattern, format_)) {
        throw Error((file_ ? file_->string() : "stdout") + ": " + *why +
                    rescue(pattern, Format::mc, effort));
    }
}

std::string Output::rescue(const Pattern& pattern, Format format, Effort effort) const {
    // A stream has no place beside it, and work that is redone in a moment is not worth the litter.
    if (effort < (is_stream() ? Effort::long_run : Effort::a_moment)) {
        return {};
    }
    try {
        return "; the result is saved in " +
               detail::rescue_beside(is_stream() ? "vivace-result" : *file_, pattern, format)
                   .string();
    } catch (const Error& error) {
        return std::string("; that failed too: ") + error.what();
    }
}

void Output::write(const Pattern& pattern, Effort effort) {
    refuse_if_unwritable(pattern, effort);
    try {
        put(pattern);
    } catch (const MemoryError& error) {
        // Both are written row by row.
        const Format lean = pattern.grid().is_board() ? Format::pbm : Format::rle;
        throw MemoryError(error.what() + rescue(pattern, lean, effort));
    }
    commit();
}

void Output::append(const Pattern& pattern) {
    refuse_if_unwritable(pattern, is_empty_ && stack_.empty() ? Effort::none : Effort::a_moment);
    if (format_ != Format::npy) {
        return put(pattern);
    }
    stack_.add(pattern);
}

void Output::put(const Pattern& pattern) {
    // A half-written file may need removing; a stream may block for ever.
    std::optional<InterruptGuard> guard;
    if (!is_stream()) {
        guard.emplace();
    }
    const bool is_first = std::exchange(is_empty_, false);
    if (is_first && is_misnamed_) {
        note(fmt::format("{}: its extension names no format that can be written, so it holds {}; "
                         "--to picks another",
                         file_->string(), detail::format_name(format_)));
    }
    detail::SinkTo sink([&](std::string_view bytes) {
        if (!outlasts_signal_) {
            throw_if_interrupted(); // Which leaves the old file as it was.
        }
        sink_->write(bytes);
    });
    if (!is_first && (format_ == Format::csv || format_ == Format::cells)) {
        sink.write("\n"); // The others show by themselves where a pattern ends.
    }
    detail::save(pattern, format_, sink, is_first ? NoteCallback(note) : NoteCallback());
    if (is_stream()) {
        sink_->flush();
    }
}

void Output::commit() {
    if (!stack_.empty()) {
        // A run that the time limit stopped is still written, if that takes no longer again.
        const std::chrono::duration<double> grace(std::max(time_limit_.value_or(0), 1.0));
        const auto latest = std::chrono::steady_clock::now() + grace;
        detail::SinkTo sink([&](std::string_view bytes) {
            if (out_of_time() && std::chrono::steady_clock::now() > latest) {
                throw OutOfTime("while writing the array, which is not saved");
            }
            sink_->write(bytes);
        });
        stack_.write(sink);
    }
    // From here on a signal would only throw away a finished result.
    std::optional<InterruptGuard> guard;
    if (!is_stream()) {
        guard.emplace();
    }
    sink_->commit();
}

} // namespace vivace::cli
