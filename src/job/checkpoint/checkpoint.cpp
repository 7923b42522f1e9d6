#include "job/checkpoint/checkpoint.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/system/machine.hpp"
#include "job/output.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

bool probe_checkpoint(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(file, error);
    if (exists(status) && !is_regular_file(status)) {
        throw Error(
            fmt::format("{}: a checkpoint must be a regular file; give the `checkpoint` option "
                        "another name",
                        file.string()));
    }
    open_file_sink(file);
    // An empty file, such as mktemp makes, holds nothing that could be lost.
    return exists(status) && std::filesystem::file_size(file, error) > 0;
}

std::string unreadable_checkpoint(const std::filesystem::path& file, const Error& error) {
    return fmt::format(
        "{}: this file cannot be read as a checkpoint ({}); give the `checkpoint` option "
        "another file",
        file.string(), error.what());
}

void trace_origin(Fingerprint& origin, const std::string& source_name,
                  const std::optional<CheckpointMark>& source_mark,
                  const std::filesystem::path& file, const Goal& goal) {
    if (!source_mark || !is_same_file(source_name, file)) {
        return;
    }
    if (!goal.is_absolute) {
        throw UsageError(
            "the `checkpoint` option: the source is the checkpoint itself, so each restart would "
            "count from a later generation; give the goal with the `until` option");
    }
    origin.digest = source_mark->source;
    origin.generation = source_mark->start;
}

Checkpoint::Checkpoint(std::filesystem::path file, double seconds_between_saves,
                       std::uint64_t memory)
    : file_(std::move(file)), interval_(seconds_between_saves), memory_(resolve_memory(memory)) {}

Pattern Checkpoint::resume(Source source, const Goal& goal) {
    origin_ = fingerprint(source.pattern);
    const Integer target = origin_.generation + goal.generations_from(origin_.generation);
    if (!probe_checkpoint(file_)) {
        return std::move(source.pattern);
    }
    trace_origin(origin_, source.name, source.mark, file_, goal);
    std::vector<std::string> comments = source.pattern.comments();
    source.pattern = {};
    Pattern saved = load_saved(target);
    saved.set_comments(std::move(comments));
    return saved;
}

Pattern Checkpoint::load_saved(const Integer& target) {
    Loaded loaded;
    try {
        loaded = load_file(file_, {.memory = memory_});
    } catch (const MemoryError&) {
        throw;
    } catch (const Error& error) {
        throw Error(unreadable_checkpoint(file_, error));
    }
    Source saved = make_source(std::move(loaded), file_.string(), {});
    check_resumable(file_, fingerprint(saved.pattern), saved.mark, origin_, target);
    saved_generation_ = saved.pattern.generation();
    return std::move(saved.pattern);
}

bool Checkpoint::advance_to(Universe& universe, const Integer& target,
                            const ProgressCallback& progress) {
    using Clock = std::chrono::steady_clock;
    const Integer first = universe.generation();
    bool cancelled = false;
    do {
        const Integer from = universe.generation();
        const Clock::time_point begun = Clock::now();
        const auto until_due = [&](const Progress& stage) {
            cancelled =
                cancelled || (progress && !progress({from - first + stage.done, target - first}));
            // One HashLife step can outlast the interval. Pausing it would save nothing new.
            return !cancelled && (stage.done == 0 || Clock::now() - begun < interval_);
        };
        try {
            universe.advance(target - from, until_due);
        } catch (const MemoryError& error) {
            save(universe);
            throw MemoryError(fmt::format("{}; generation {} is saved in {}", error.what(),
                                          universe.generation().to_string(), file_.string()));
        }
        save(universe);
    } while (!cancelled && universe.generation() < target);
    return !cancelled;
}

void Checkpoint::save(const Universe& universe) {
    if (saved_generation_ == universe.generation()) {
        return;
    }
    Pattern pattern = universe.snapshot();
    std::vector<std::string> comments = pattern.comments();
    comments.insert(comments.begin(), to_comment({origin_.digest, origin_.generation,
                                                  pattern.digest(), pattern.generation()}));
    pattern.set_comments(std::move(comments));
    write(pattern, file_, {.format = format_for(pattern)});
    saved_generation_ = pattern.generation();
}

Format Checkpoint::format_for(const Pattern& pattern) const {
    const Grid& grid = pattern.grid();
    if (!grid.is_board()) {
        return Format::mc;
    }
    const double packed = Bitmap::bytes_needed(grid.width(), grid.height());
    // Macrocell is granted on request if the quadtree of a random board would easily fit.
    constexpr double tree_bytes_per_packed_byte = 64;
    if (format_of_extension(file_) == Format::mc && packed > 0 &&
        packed * tree_bytes_per_packed_byte < static_cast<double>(memory_)) {
        return Format::mc;
    }
    constexpr double small_file = 16 << 20;
    const auto held = static_cast<double>(PatternAccess::cells(pattern).bytes());
    const bool is_dense = packed <= std::max(held, std::min(small_file, 0.25 * memory_));
    return is_dense ? Format::pbm : Format::mc;
}

} // namespace vivace::detail
