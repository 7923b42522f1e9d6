#include "engine/matrix/stack.hpp"

#include <algorithm>
#include <atomic>

#include <fmt/core.h>

#include "core/system/machine.hpp"
#include "core/system/team.hpp"
#include "engine/dense/dice.hpp"
#include "engine/matrix/batch.hpp"
#include "engine/matrix/flat_board.hpp"
#include "engine/random.hpp"
#include "engine/stepper.hpp"

namespace vivace::detail {
namespace {

void check_rule(const Rule& rule, const RandomUpdates& random) {
    require(rule, matrix_rules, "a bare matrix", "run it as a Pattern in a Universe");
    check_random(random, rule, {1, 1});
}

void check_series(std::string_view name, std::size_t places, const Integer& each,
                  std::size_t boards) {
    if (places != 0 && places != each * boards) {
        throw Error(fmt::format("the `{}` option has {} places, but needs {}: {} for each board",
                                name, places, (each * boards).to_string(), each.to_string()));
    }
}

/// Compares a batch with running its boards one by one, in steps of one vector.
bool are_faster_in_batches(const Stack& boards, const Stops& stops, bool is_flat, bool counts) {
    constexpr std::int64_t largest_board = 128 * std::int64_t{128}; // A batch is then 1 MiB.
    constexpr int longest_run = 100'000;
    constexpr double slicing = 8;
    constexpr double engine_start = 2000;
    constexpr double engine_stop = 400;
    constexpr double flat_start = 200;
    const std::int64_t area = boards.first.width() * boards.first.height();
    if (boards.count == 1 || area > largest_board || (stops.every > longest_run && !counts)) {
        return false;
    }
    const auto stop_count = static_cast<double>(stops.count);
    const double generations = stops.every.to_double() * stop_count;
    const double steps = generations + (slicing * stop_count);
    const auto lanes = static_cast<std::int64_t>(Batch::capacity()) / word_bits;
    const std::int64_t lines = (boards.first.height() / lanes) + 3;
    const std::int64_t vectors = area / (lanes * word_bits);
    const auto engine_step =
        static_cast<double>(16 + (2 * lines * words_for(boards.first.width())));
    const auto flat_step = static_cast<double>(24 + (12 * vectors));
    const double alone = is_flat
                             ? flat_start + (generations * flat_step)
                             : engine_start + (engine_stop * stop_count) + (steps * engine_step);
    return static_cast<double>(area) * steps <
           static_cast<double>(std::min(boards.count, Batch::capacity())) * alone;
}

int threads_worth_starting(const Stack& boards, const Integer& generations, std::size_t most) {
    constexpr double cells_per_thread = 1 << 21; // Far more work than starting one.
    const double cells = static_cast<double>(boards.first.width() * boards.first.height()) *
                         static_cast<double>(boards.count) * (1 + (generations.to_double() / 8));
    return static_cast<int>(std::clamp<double>(cells / cells_per_thread, 1, most));
}

/// The first board has the seed itself, and so runs as it would alone.
RandomUpdates for_board(RandomUpdates random, std::size_t board) {
    if (random.seed) {
        *random.seed += splitmix::mix(board);
    }
    return random;
}

} // namespace

void check_options(const StepOptions& options, std::size_t boards) {
    check_generations(options.generations);
    check_threads(options.threads);
    if (options.rules.empty()) {
        check_rule(options.rule, options.random);
    } else if (options.rules.size() != boards) {
        throw Error(fmt::format("there are {} rules for {} boards; give one rule, or one for each",
                                options.rules.size(), boards));
    }
    for (const Rule& rule : options.rules) {
        check_rule(rule, options.random);
    }
    if (options.start < 0) {
        throw Error("cannot start from generation " + options.start.to_string() +
                    "; give 0 or more");
    }
    if (is_counted(options)) {
        check_series("populations", options.populations.size(), options.generations + 1, boards);
        check_series("activity", options.activity.size(), options.generations, boards);
    }
}

void step_stack(const Stack& boards, const Stack& out, const StepOptions& options,
                const Stops& stops) {
    if (boards.first.empty()) {
        std::ranges::fill(options.populations, 0);
        std::ranges::fill(options.activity, 0);
        return;
    }
    const StackRules rules(options);
    const RandomUpdates random = seeded(options.random);
    const bool is_flat = rules.are_one_of_two_states() && !is_counted(options) &&
                         !random.is_random() && FlatBoard::suits(boards.first, stops.every);
    const bool may_turn = rules.are_life_like() && !is_flat && !random.is_random();
    const Stack from = may_turn ? boards.in_memory_order(boards) : boards;
    const Stack to = may_turn ? out.in_memory_order(boards) : out;
    rules.check_cells(from, boards, out);

    const bool is_batched = rules.suit_batches() && !random.is_random() &&
                            are_faster_in_batches(from, stops, is_flat, is_counted(options));
    const auto run_singly = is_flat ? run_as_flat_board : run_on_engine;
    const auto run = is_batched ? run_as_batch : run_singly;
    const std::size_t part_size = is_batched ? Batch::capacity() : 1;
    std::vector<StoreResult> results((boards.count + part_size - 1) / part_size);

    const Integer generations = stops.every * stops.count;
    Work work(options.progress, {.total = boards.count == 1 ? generations : boards.count,
                                 .threads = options.threads});
    Team team(threads_worth_starting(boards, generations,
                                     std::min<std::size_t>(work.threads(), results.size())));
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> boards_done = 0;
    work.share(team, [&](int /*member*/) {
        // A lone board's progress is its generation. A stack's is its boards, so there the
        // generations go to a job that only stops with this one.
        std::optional<Work> unheard;
        Work& generations_work = boards.count == 1 ? work : unheard.emplace();
        for (std::size_t index = next++; index < results.size(); index = next++) {
            const std::size_t first = index * part_size;
            const std::size_t count = std::min(part_size, boards.count - first);
            results[index] =
                run({options, stops, rules, first, from.part(first, count), to.part(first, count),
                     work.threads() / team.size(), for_board(random, first), generations_work});
            work.note(boards_done += count);
            work.throw_if_stopped();
        }
    });
    if (!stops.frame_stride) {
        const Work storing = Work::unstoppable();
        next = 0;
        team.run([&](int /*member*/) {
            for (std::size_t index = next++; index < results.size(); index = next++) {
                results[index]();
            }
        });
    }
}

} // namespace vivace::detail
