#include "engine/matrix/runners.hpp"

#include <algorithm>

#include "core/rule/two_state.hpp"
#include "engine/dense/dense.hpp"
#include "engine/matrix/batch.hpp"
#include "engine/matrix/flat_board.hpp"

namespace vivace::detail {
namespace {

/// Those of the part's first board. The next board's follow them.
std::span<std::int64_t> populations_of(const StackPart& part) {
    const std::span<std::int64_t> all = part.options.populations;
    const std::size_t each = all.empty() ? 0 : part.options.generations.to_int64() + 1;
    return all.subspan(part.first * each, each);
}

/// The dense engine counts two states as it goes. A large board that is nearly empty does better on
/// `auto`, which is asked after every generation.
Cells run_counting(const StackPart& part, Pattern pattern) {
    constexpr std::int64_t small_board = 1 << 20;
    constexpr std::int64_t area_per_cell_when_busy = 2000;
    const std::int64_t area = pattern.grid().width() * pattern.grid().height();
    const std::span<std::int64_t> populations = populations_of(part);
    std::ranges::fill(populations, 0);
    populations[0] = pattern.population().to_int64();
    if (TwoStateRule::takes(pattern.rule()) &&
        (area <= small_board || area <= populations[0] * area_per_cell_when_busy)) {
        const auto stepper =
            make_dense_stepper(PatternAccess::take_cells(pattern), {.rule = pattern.rule(),
                                                                    .grid = pattern.grid(),
                                                                    .threads = part.threads,
                                                                    .memory = part.work.memory()});
        stepper->advance_counting(populations.subspan(1), part.work);
        return stepper->cells();
    }
    Universe universe(std::move(pattern), {.threads = part.threads});
    for (std::size_t done = 1; done < populations.size(); ++done) {
        part.work.report(done - 1);
        universe.advance();
        populations[done] = universe.population().to_int64();
    }
    return PatternAccess::cells(universe.snapshot());
}

/// Calls `advance(stop)` to leave each stop, and for a trajectory, `write_frame(out)` at each.
template <class Advance, class WriteFrame>
void visit_stops(const StackPart& part, const Advance& advance, const WriteFrame& write_frame) {
    for (std::int64_t stop = 0; stop <= part.stops.count; ++stop) {
        if (part.stops.frame_stride) {
            write_frame(part.out.moved(stop * *part.stops.frame_stride));
        }
        if (stop < part.stops.count) {
            advance(stop);
        }
    }
}

StoreResult storing_bits(const Stack& out, std::vector<Word> bits) {
    return [out, bits = std::move(bits)] { out.unpack(bits); };
}

StoreResult storing_board(const Stack& out, Cells cells) {
    return [out, cells = std::move(cells)] { out.first.assign(cells); };
}

} // namespace

StoreResult run_as_batch(const StackPart& part) {
    const StackRules& rules = part.rules;
    Batch batch(part.boards, part.options.edges, rules.first(), rules.of(0).states());
    if (!rules.circuits().empty()) {
        batch.set_rules(rules.circuits().subspan(part.first, part.boards.count));
    }
    const std::span<std::int64_t> populations = populations_of(part);
    if (!populations.empty()) {
        batch.count(populations.data(), populations.size());
    }
    std::optional<FrameWriter> frames;
    if (part.stops.frame_stride) {
        frames.emplace(part.out, *part.stops.frame_stride, part.stops.count + 1);
    }
    const std::int64_t every = part.stops.every.to_int64();
    const std::int64_t per_report = populations.empty() ? 64 : 1;
    const auto advance = [&](std::int64_t /*stop*/) {
        for (std::int64_t done = 0; done < every; done += per_report) {
            part.work.report(0);
            batch.advance(std::min(per_report, every - done));
            if (!populations.empty()) {
                batch.count(&populations[done + 1], populations.size());
            }
        }
    };
    visit_stops(part, advance, [&](const Stack& /*out*/) { frames->add(batch); });
    if (frames) {
        return {};
    }
    if (batch.has_states()) {
        return [out = part.out, cells = batch.read_states()] { out.unpack_states(cells); };
    }
    std::vector<Word> bits;
    batch.read(bits);
    return storing_bits(part.out, std::move(bits));
}

StoreResult run_as_flat_board(const StackPart& part) {
    constexpr std::int64_t cells_between_reports = 1 << 20;
    const Matrix& matrix = part.boards.first;
    const std::int64_t every = part.stops.every.to_int64();
    FlatBoard board(matrix, part.options.edges);
    std::int64_t next_report = 0;
    const auto advance = [&](std::int64_t stop) {
        if (stop == next_report) {
            next_report += 1 + (cells_between_reports / (matrix.width() * matrix.height()));
            part.work.report(every * stop);
        }
        for (std::int64_t done = 0; done < every; ++done) {
            board.step(part.rules.first().from(false));
        }
    };
    visit_stops(part, advance, [&](const Stack& out) { out.unpack(board.cells()); });
    return part.stops.frame_stride ? nullptr
                                   : storing_bits(part.out, std::move(board).take_cells());
}

StoreResult run_on_engine(const StackPart& part) {
    const Matrix& board = part.boards.first;
    Pattern pattern;
    pattern.set_rule(part.rules.of(part.first));
    pattern.set_grid({board.width(), board.height(), part.options.edges});
    PatternAccess::set_cells(pattern, board.cells(pattern.rule().states()));
    if (!part.options.populations.empty()) {
        return storing_board(part.out, run_counting(part, std::move(pattern)));
    }
    Universe universe(std::move(pattern), {.threads = part.threads});
    const auto cells = [&]() -> Cells { return PatternAccess::cells(universe.snapshot()); };
    const auto advance = [&](std::int64_t stop) {
        universe.advance(part.stops.every, [&](const Progress& own) {
            return part.work.goes_on((part.stops.every * stop) + own.done);
        });
        part.work.throw_if_stopped();
    };
    visit_stops(part, advance, [&](const Stack& out) { out.first.assign(cells()); });
    return part.stops.frame_stride ? nullptr : storing_board(part.out, cells());
}

} // namespace vivace::detail
