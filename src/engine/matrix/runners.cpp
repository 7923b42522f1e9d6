#include "engine/matrix/runners.hpp"

#include <algorithm>
#include <utility>

#include "core/rule/two_state.hpp"
#include "engine/dense/dense.hpp"
#include "engine/matrix/batch.hpp"
#include "engine/matrix/flat_board.hpp"

namespace vivace::detail {
namespace {

/// The places in a series of the part's first board. The next board's follow them.
std::span<std::int64_t> places_of(const StackPart& part, std::span<std::int64_t> all, int extra) {
    const std::size_t each = all.empty() ? 0 : part.options.generations.to_int64() + extra;
    return all.subspan(part.first * each, each);
}

Integer count_differences(const Cells& a, const Cells& b) {
    Cells differing;
    for (std::size_t bit = 0; bit < std::max(a.planes().size(), b.planes().size()); ++bit) {
        const Cells in_a = bit < a.planes().size() ? a.planes()[bit] : Cells();
        const Cells in_b = bit < b.planes().size() ? b.planes()[bit] : Cells();
        differing = differing | (in_a - in_b) | (in_b - in_a);
    }
    return differing.population();
}

/// The dense engine counts two states as it goes. A large board that is nearly empty does better on
/// `auto`, which is asked after every generation.
Cells run_counting(const StackPart& part, Pattern pattern) {
    constexpr std::int64_t small_board = 1 << 20;
    constexpr std::int64_t area_per_cell_when_busy = 2000;
    const std::int64_t area = pattern.grid().width() * pattern.grid().height();
    const std::int64_t generations = part.options.generations.to_int64();
    const std::int64_t population = pattern.population().to_int64();
    const std::span populations = places_of(part, part.options.populations, 1);
    const std::span activity = places_of(part, part.options.activity, 0);
    std::ranges::fill(populations, 0);
    std::ranges::fill(activity, 0);
    Counts counts{.activity = activity.empty() ? nullptr : activity.data()};
    if (!populations.empty()) {
        populations[0] = population;
        counts.populations = populations.data() + 1;
    }
    if (TwoStateRule::takes(pattern.rule()) &&
        (area <= small_board || area <= population * area_per_cell_when_busy ||
         part.random.is_random())) {
        const Setup setup{.rule = pattern.rule(),
                          .grid = pattern.grid(),
                          .generation = pattern.generation(),
                          .threads = part.threads,
                          .memory = part.work.memory(),
                          .random = part.random};
        const auto stepper = make_dense_stepper(PatternAccess::take_cells(pattern), setup);
        const auto goes_on = [&](const Progress& own) { return part.work.goes_on(own.done); };
        {
            Work work(goes_on, {.first = setup.generation, .asking = Asking::at_each_report});
            work.attempt(
                [&] { stepper->advance_counting(setup.generation + generations, counts, work); });
        }
        part.work.throw_if_stopped();
        return stepper->cells();
    }
    Universe universe(std::move(pattern), {.threads = part.threads});
    const auto cells = [&]() -> Cells { return PatternAccess::cells(universe.snapshot()); };
    Cells before = activity.empty() ? Cells() : cells();
    for (std::int64_t done = 0; done < generations; ++done) {
        part.work.report(done);
        universe.advance();
        if (!populations.empty()) {
            populations[done + 1] = universe.population().to_int64();
        }
        if (!activity.empty()) {
            const Cells earlier = std::exchange(before, cells());
            activity[done] = count_differences(earlier, before).to_int64();
        }
    }
    return cells();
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

StoreResult storing_board(const Stack& out, Cells cells) {
    return [out, cells = std::move(cells)] { out.first.assign(cells); };
}

} // namespace

StoreResult run_as_batch(const StackPart& part) {
    Batch batch(part.boards, part.first, part.rules, part.options.edges);
    const std::span populations = places_of(part, part.options.populations, 1);
    const std::span activity = places_of(part, part.options.activity, 0);
    if (!populations.empty()) {
        batch.count(populations.data(), populations.size());
    }
    std::optional<FrameFiller> frames;
    if (part.stops.frame_stride) {
        frames.emplace(part.out, *part.stops.frame_stride, part.stops.count + 1);
    }
    const std::int64_t every = part.stops.every.to_int64();
    const std::int64_t per_report = is_counted(part.options) ? 1 : 64;
    const auto advance = [&](std::int64_t /*stop*/) {
        for (std::int64_t done = 0; done < every; done += per_report) {
            part.work.report(0);
            if (activity.empty()) {
                batch.advance(std::min(per_report, every - done));
            } else {
                batch.advance_counting(&activity[done], activity.size());
            }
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
    return [out = part.out, bits = std::move(bits)] { out.unpack(bits); };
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
            board.step(part.rules.shared()->from(false));
        }
    };
    visit_stops(part, advance, [&](const Stack& out) { out.unpack(board.cells()); });
    if (part.stops.frame_stride) {
        return {};
    }
    return [out = part.out, board = std::move(board)] { out.unpack(board.cells()); };
}

StoreResult run_on_engine(const StackPart& part) {
    const Matrix& board = part.boards.first;
    Pattern pattern;
    pattern.set_rule(part.rules.of(part.first));
    pattern.set_grid({board.width(), board.height(), part.options.edges});
    PatternAccess::set_cells(pattern, board.cells(pattern.rule().states()));
    if (part.random.is_random()) {
        pattern.set_generation(part.options.start);
    }
    if (is_counted(part.options)) {
        return storing_board(part.out, run_counting(part, std::move(pattern)));
    }
    Universe universe(std::move(pattern), {.threads = part.threads, .random = part.random});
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
