#include "job/streamed_run.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/rule/two_state.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/work.hpp"
#include "engine/dense/dense.hpp"
#include "engine/dense/plain_board.hpp"
#include "engine/dense/row_window.hpp"
#include "engine/random.hpp"
#include "format/bytes/byte_reader.hpp"
#include "pattern/digest.hpp"
#include "platform/desktop.hpp"

namespace vivace::detail {
namespace {

/// Beyond this the disk's share of the time is small, and a stopped pass would lose too much.
constexpr std::int64_t most_generations_per_pass = 1024;

platform::File open_unnamed_file(const std::filesystem::path& folder) {
    try {
        return platform::File::create_scratch(folder);
    } catch (const std::system_error& failure) {
        throw Error(fmt::format("{}: cannot keep the board here between passes: {}; set TMPDIR to "
                                "a folder with room for it",
                                printable(folder.string()), platform::reason(failure)));
    }
}

} // namespace

std::optional<RawBoard> board_to_stream(const std::string& name, const ReadOptions& read_options,
                                        const Overrides& overrides,
                                        const UniverseOptions& options) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(name, error);
    // Most sources are told by their size alone: padding rows to whole words at most doubles it.
    if (error || 2 * size <= resolve_memory(options.memory) ||
        (options.engine != Engine::automatic && options.engine != Engine::dense)) {
        return std::nullopt;
    }
    std::optional<RawBoard> board = peek_raw_board(name, read_options, overrides);
    if (!board || !TwoStateRule::takes(board->header.rule) ||
        !has_straight_edges(board->header.grid)) {
        return std::nullopt;
    }
    const bool fits =
        dense_bytes(board->header.grid) <= static_cast<double>(resolve_memory(options.memory));
    if (!fits) {
        refuse_random(options.random, "a board that is larger than the memory");
    }
    return fits ? std::nullopt : board;
}

StreamedRun::StreamedRun(const std::string& name, RawBoard board, const UniverseOptions& options)
    : options_(options) {
    mark_ = open(name, std::move(board));
}

std::optional<CheckpointMark> StreamedRun::open(const std::string& name, RawBoard board) {
    name_ = printable(name);
    file_ = open_to_read(name);
    header_ = std::move(board.header);
    raster_offset_ = board.raster_offset;
    summary_.reset();
    generations_per_pass(setup(), 1); // Refuses a board of which not even a few rows fit.
    std::optional<CheckpointMark> mark = remove_marks(header_.comments);
    if (mark) {
        check_mark(*mark, {summary().digest, generation(), board.stated_rule}, name_);
    }
    return mark;
}

Setup StreamedRun::setup() const {
    return {.rule = header_.rule,
            .grid = header_.grid,
            .generation = header_.generation,
            .threads = resolve_threads(options_.threads),
            .memory = resolve_memory(options_.memory)};
}

void StreamedRun::prepare(Plan plan, double more_boards) {
    plan_ = std::move(plan);
    if (plan_.folder.empty()) {
        plan_.folder = platform::scratch_folder();
    }
    longest_pass_ = plan_.stops_on_the_way ? 16 : most_generations_per_pass;

    const Integer left = plan_.last - generation();
    const bool is_one_pass =
        !plan_.stops_on_the_way &&
        generations_per_pass(setup(), std::min<Integer>(left, longest_pass_)) == left;
    // A pass reads one file and writes another; the last may write the output, which is counted.
    const int between = left == 0 ? 0 : (is_one_pass ? 1 : 2) - (plan_.output != nullptr ? 1 : 0);
    const double needed = static_cast<double>(raster_bytes(header_.grid)) * (between + more_boards);
    std::error_code unknown; // Then the room is the largest number.
    const auto room = static_cast<double>(std::filesystem::space(plan_.folder, unknown).available);
    if (needed > room) {
        throw Error(fmt::format("{}: this run needs {} of disk, but only {} is free there; make "
                                "room, or write elsewhere",
                                printable(plan_.folder.string()), describe_bytes(needed),
                                describe_bytes(room)));
    }
}

const StreamedRun::Summary& StreamedRun::summary() {
    if (summary_) {
        return *summary_;
    }
    const std::int64_t height = header_.grid.height();
    RowReader read = reader();
    Summary sum;
    for (std::int64_t top = 0; top < height; top += read.rows_per_batch()) {
        const Cells band(read.rows(top, std::min(read.rows_per_batch(), height - top)), 0, top);
        if (const std::optional<Rect> box = band.bounds()) {
            sum = {sum.population + band.population(), hull_of(*box, sum.bounds.value_or(*box)),
                   add_digests(sum.digest, band.digest())};
        }
    }
    return summary_.emplace(std::move(sum));
}

Fingerprint StreamedRun::fingerprint() {
    return {summary().digest, generation(), rule_for_fingerprint(header_.rule, header_.grid)};
}

std::optional<CheckpointMark> StreamedRun::restore(const std::filesystem::path& file) {
    std::optional<RawBoard> board = peek_raw_board(file.string(), {}, {});
    if (!board) {
        throw Error("a board that is larger than the memory resumes only from a raw PBM file");
    }
    std::vector<std::string> comments = std::move(header_.comments);
    std::optional<CheckpointMark> mark = open(file.string(), std::move(*board));
    header_.comments = std::move(comments);
    return mark;
}

bool StreamedRun::advance(const Integer& generations, const ProgressCallback& progress) {
    const Integer first = generation();
    const auto goes_on = [&] { return !progress || progress({generation() - first, generations}); };
    while (generation() - first < generations) {
        const Integer left = first + generations - generation();
        const std::int64_t count =
            generations_per_pass(setup(), std::min<Integer>(left, longest_pass_));
        if (!goes_on()) {
            return false;
        }
        Work work([&](const Progress& rows) {
            // A pass that has begun has work in hand, even before it has written a row.
            work_in_hand_ = static_cast<double>(count) * (rows.done + 1).to_double() /
                            static_cast<double>(header_.grid.height() + 1);
            return goes_on();
        });
        const bool is_finished = work.attempt([&] { pass(count, work); });
        work_in_hand_ = 0;
        if (!is_finished) {
            return false;
        }
        longest_pass_ = std::min(2 * longest_pass_, most_generations_per_pass);
    }
    return true;
}

void StreamedRun::pass(std::int64_t generations, Work& work) {
    PbmHeader later = header_;
    later.generation += generations;
    platform::File next;
    std::unique_ptr<Sink> between;
    if (plan_.output != nullptr && later.generation == plan_.last) {
        plan_.output->write(format_pbm_header(later));
    } else {
        next = open_unnamed_file(plan_.folder);
        between = open_descriptor_sink(next.descriptor(), printable(plan_.folder.string()));
    }
    RowWriter writer(between ? *between : *plan_.output, header_.grid.width());
    stream_board(
        setup(), generations, reader(), [&](std::span<const Word> row) { writer.add(row); }, work);
    writer.flush();
    if (between) {
        between->commit();
    }
    header_ = std::move(later);
    file_ = std::move(next);
    raster_offset_ = 0;
    summary_.reset();
}

void StreamedRun::copy_to(Sink& sink, const PbmHeader& header) const {
    sink.write(format_pbm_header(header));
    RowReader read = reader();
    RowWriter writer(sink, header.grid.width());
    std::vector<Word> row(words_for(header.grid.width()));
    for (std::int64_t y = 0; y < header.grid.height(); ++y) {
        read(y, row);
        writer.add(row);
    }
    writer.flush();
}

void StreamedRun::write(Sink& sink) {
    if (file_.is_open()) {
        copy_to(sink, header_);
    }
}

void StreamedRun::save(const std::filesystem::path& file, const Fingerprint& origin) {
    PbmHeader header = header_;
    header.comments.insert(header.comments.begin(), to_comment({origin, fingerprint()}));
    const auto sink = open_file_sink(file);
    copy_to(*sink, header);
    sink->commit();
}

} // namespace vivace::detail
