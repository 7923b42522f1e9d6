#include "engine/matrix/stack.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include <fmt/core.h>

#include <vivace/universe.hpp>

#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/system/team.hpp"
#include "engine/dense/dense.hpp"
#include "engine/matrix/batch.hpp"
#include "engine/matrix/flat_board.hpp"
#include "engine/matrix/stack_rules.hpp"
#include "engine/reporter.hpp"

namespace vivace::detail {
namespace {

/// A run stops `count` times, `every` generations apart.
struct Stops {
    Integer every;
    std::int64_t count = 1;
    /// For a trajectory, which is written at each stop. Any other result stays packed until all the
    /// boards are done, so that a cancelled call changes nothing.
    std::optional<std::ptrdiff_t> frame_stride{};
};

class StackRun {
public:
    StackRun(const Stack& boards, const Stack& out, const StepOptions& options, Stops stops)
        : options_(&options), stops_(std::move(stops)), rules_(options),
          is_flat_(rules_.are_one_life_like() && options.populations.empty() &&
                   FlatBoard::suits(boards.first, stops_.every)),
          boards_(may_turn() ? boards.in_memory_order(boards) : boards),
          out_(may_turn() ? out.in_memory_order(boards) : out),
          area_(boards.first.width() * boards.first.height()),
          generations_(stops_.every * stops_.count),
          batch_size_(suits_batches() ? Batch::capacity() : 1),
          results_((boards.count + batch_size_ - 1) / batch_size_),
          reporter_(options.progress, boards.count == 1 ? generations_ : boards.count) {
        rules_.check_cells(boards_, boards, out);
    }

    void run() {
        constexpr double work_per_thread = 1 << 21; // Far more than starting one takes.
        const double work = static_cast<double>(area_) * static_cast<double>(boards_.count) *
                            (1 + (generations_.to_double() / 8));
        const int threads = resolve_threads(options_->threads);
        Team team(static_cast<int>(std::clamp<double>(work / work_per_thread, 1,
                                                      std::min<double>(threads, results_.size()))));
        threads_per_board_ = threads / team.size();
        share_batches(team, [&](std::size_t batch, int member) {
            batch_size_ > 1 ? run_batch(batch, member)
            : is_flat_      ? run_flat(batch, member)
                            : run_board(batch, member);
            boards_done_ += part_of(boards_, batch).count;
        });
        if (cancelled_) {
            throw Cancelled("the step was cancelled, and the board is as it was");
        }
        if (!stops_.frame_stride) {
            is_storing_ = true;
            share_batches(team, [&](std::size_t batch, int /*member*/) { store(batch); });
        }
    }

private:
    /// A flat board or a batch of two states leaves `packed`, and everything else `cells`.
    struct Result {
        Cells cells;
        std::vector<Word> packed;
    };

    bool may_turn() const { return rules_.count_neighbours() && !is_flat_; }

    /// Compares costs, in steps of one vector.
    bool suits_batches() const {
        constexpr std::int64_t largest_board = 128 * std::int64_t{128}; // A batch is then 1 MiB.
        constexpr int longest_run = 100'000;
        if (!rules_.suit_batches() || area_ > largest_board ||
            (stops_.every > longest_run && options_->populations.empty())) {
            return false;
        }
        constexpr double slicing = 8;
        constexpr double engine_start = 2000;
        constexpr double engine_stop = 400;
        const double steps =
            generations_.to_double() + (slicing * static_cast<double>(stops_.count));
        const auto lanes = static_cast<std::int64_t>(Batch::capacity()) / word_bits;
        const std::int64_t lines = (boards_.first.height() / lanes) + 3;
        const auto step_alone =
            static_cast<double>(16 + (2 * lines * words_for(boards_.first.width())));
        constexpr double flat_start = 200;
        const std::int64_t vectors = area_ / (lanes * word_bits);
        const auto flat_step = static_cast<double>(24 + (12 * vectors));
        const double alone = is_flat_ ? flat_start + (generations_.to_double() * flat_step)
                                      : engine_start +
                                            (engine_stop * static_cast<double>(stops_.count)) +
                                            (steps * step_alone);
        const auto boards = static_cast<double>(std::min(boards_.count, Batch::capacity()));
        return boards_.count > 1 && static_cast<double>(area_) * steps < boards * alone;
    }

    Stack part_of(const Stack& stack, std::size_t batch) const {
        const std::size_t first = batch * batch_size_;
        return stack.part(first, std::min(batch_size_, stack.count - first));
    }

    /// The calling thread answers the progress callback until the others have finished too.
    template <class Work>
    void share_batches(Team& team, Work work) {
        std::atomic<std::size_t> next = 0;
        std::mutex mutex;
        std::condition_variable finished;
        int working = team.size() - 1;
        team.run([&](int member) {
            std::exception_ptr failure;
            try {
                for (std::size_t i = next++; i < results_.size() && !cancelled_; i = next++) {
                    work(i, member);
                }
            } catch (...) {
                failure = std::current_exception();
                cancelled_ = true;
            }
            std::unique_lock lock(mutex);
            working -= member == 0 ? 0 : 1;
            finished.notify_one();
            while (member == 0 && !finished.wait_for(lock, std::chrono::milliseconds(5),
                                                     [&] { return working == 0; })) {
                keep_going(member, 0);
            }
            if (failure) {
                std::rethrow_exception(failure);
            }
        });
    }

    /// A lone board reports its generation, and a stack its boards.
    bool keep_going(int member, const Integer& generation) {
        if (member == 0 && !is_storing_ &&
            !reporter_.report(boards_.count == 1 ? generation : boards_done_.load())) {
            cancelled_ = true;
        }
        return !cancelled_;
    }

    std::span<std::int64_t> populations_of(std::size_t board) const {
        const std::size_t each = options_->populations.size() / boards_.count;
        return options_->populations.subspan(board * each, each);
    }

    void run_flat(std::size_t index, int member) {
        constexpr std::int64_t cells_between_polls = 1 << 20;
        const std::int64_t stops_per_poll = 1 + (cells_between_polls / area_);
        const std::int64_t every = stops_.every.to_int64();
        FlatBoard board(boards_.board(index), options_->edges);
        for (std::int64_t stop = 0, next_poll = 0;; ++stop) {
            if (stops_.frame_stride) {
                out_.part(index, 1).moved(stop * *stops_.frame_stride).unpack(board.cells());
            }
            if (stop == stops_.count) {
                break;
            }
            if (stop == next_poll) {
                next_poll += stops_per_poll;
                if (!keep_going(member, every * stop)) {
                    return;
                }
            }
            for (std::int64_t done = 0; done < every; ++done) {
                board.step(rules_.first().from(false));
            }
        }
        if (!stops_.frame_stride) {
            results_[index].packed = std::move(board).take_cells();
        }
    }

    void run_board(std::size_t index, int member) {
        const Matrix board = boards_.board(index);
        Pattern pattern;
        pattern.set_rule(rules_.of(index));
        pattern.set_grid({board.width(), board.height(), options_->edges});
        PatternAccess::set_cells(pattern, board.cells(pattern.rule().states()));
        if (!options_->populations.empty()) {
            results_[index].cells = count_board(std::move(pattern), populations_of(index), member);
            return;
        }
        Universe universe(std::move(pattern), {.threads = threads_per_board_});
        for (std::int64_t stop = 0; !cancelled_; ++stop) {
            if (stops_.frame_stride) {
                out_.board(index)
                    .moved(stop * *stops_.frame_stride)
                    .assign(PatternAccess::cells(universe.snapshot()));
            }
            if (stop == stops_.count) {
                break;
            }
            universe.advance(stops_.every, [&](const Progress& progress) {
                return keep_going(member, (stops_.every * stop) + progress.done);
            });
        }
        if (!stops_.frame_stride) {
            results_[index].cells = PatternAccess::cells(universe.snapshot());
        }
    }

    /// The dense engine counts two states as it goes. A large board that is nearly empty does
    /// better on `auto`, which is asked after every generation.
    Cells count_board(Pattern pattern, std::span<std::int64_t> populations, int member) {
        constexpr std::int64_t small_board = 1 << 20;
        constexpr std::int64_t area_per_cell_when_busy = 2000;
        const auto poll = [&](const Integer& generation) { return keep_going(member, generation); };
        std::ranges::fill(populations, 0);
        populations[0] = pattern.population().to_int64();
        if (pattern.rule().is_life_like() &&
            (area_ <= small_board || area_ <= populations[0] * area_per_cell_when_busy)) {
            const auto stepper = make_dense_stepper(PatternAccess::take_cells(pattern),
                                                    {.rule = pattern.rule(),
                                                     .grid = pattern.grid(),
                                                     .threads = threads_per_board_,
                                                     .memory = resolve_memory(0)});
            stepper->advance_counting(populations.subspan(1), poll);
            return stepper->cells();
        }
        Universe universe(std::move(pattern), {.threads = threads_per_board_});
        for (std::size_t done = 1; done < populations.size() && poll(done - 1); ++done) {
            universe.advance();
            populations[done] = universe.population().to_int64();
        }
        return PatternAccess::cells(universe.snapshot());
    }

    void run_batch(std::size_t index, int member) {
        const std::size_t first = index * batch_size_;
        const Stack boards = part_of(boards_, index);
        Batch batch(boards, options_->edges, rules_.first(), rules_.of(0).states());
        if (!rules_.circuits().empty()) {
            batch.set_rules(rules_.circuits().subspan(first, boards.count));
        }
        const std::span<std::int64_t> populations = populations_of(first);
        if (!populations.empty()) {
            batch.count(populations.data(), populations.size());
        }
        const std::int64_t every = stops_.every.to_int64();
        const std::int64_t per_poll = populations.empty() ? 64 : 1;
        std::optional<FrameWriter> frames;
        if (stops_.frame_stride) {
            frames.emplace(part_of(out_, index), *stops_.frame_stride, stops_.count + 1);
        }
        for (std::int64_t stop = 0; keep_going(member, 0); ++stop) {
            if (frames) {
                frames->add(batch);
            }
            if (stop == stops_.count) {
                break;
            }
            for (std::int64_t done = 0; done < every && keep_going(member, 0); done += per_poll) {
                batch.advance(std::min(per_poll, every - done));
                if (!populations.empty()) {
                    batch.count(&populations[done + 1], populations.size());
                }
            }
        }
        if (!frames && batch.has_states()) {
            results_[index].cells = batch.read_states();
        } else if (!frames) {
            batch.read(results_[index].packed);
        }
    }

    void store(std::size_t batch) const {
        if (!results_[batch].packed.empty()) {
            part_of(out_, batch).unpack(results_[batch].packed);
        } else if (batch_size_ == 1) {
            out_.board(batch).assign(results_[batch].cells);
        } else {
            part_of(out_, batch).unpack_states(results_[batch].cells);
        }
    }

    const StepOptions* options_;
    Stops stops_;
    StackRules rules_;
    /// Whether boards that run one by one are `FlatBoard`s.
    bool is_flat_;
    Stack boards_;
    Stack out_;
    std::int64_t area_;
    Integer generations_;
    std::size_t batch_size_;
    std::vector<Result> results_;
    Reporter reporter_;
    int threads_per_board_ = 1;
    bool is_storing_ = false; // Then it is too late to cancel.
    std::atomic<std::size_t> boards_done_ = 0;
    std::atomic<bool> cancelled_ = false;
};

void check_rule(const Rule& rule) {
    if (rule.has_b0()) {
        throw Error(
            "the rule " + rule.to_string() +
            " has B0, which a bare matrix cannot follow; run it as a Pattern in a Universe");
    }
}

} // namespace

void check_options(const StepOptions& options, std::size_t boards) {
    check_generations(options.generations);
    check_threads(options.threads);
    if (options.rules.empty()) {
        check_rule(options.rule);
    } else if (options.rules.size() != boards) {
        throw Error(fmt::format("there are {} rules for {} boards; give one rule, or one for each",
                                options.rules.size(), boards));
    }
    std::ranges::for_each(options.rules, check_rule);
    if (!options.populations.empty() &&
        options.populations.size() != (options.generations + 1) * boards) {
        throw Error(fmt::format("the populations have {} places, but need {}: one more than the "
                                "generations, for each board",
                                options.populations.size(),
                                ((options.generations + 1) * boards).to_string()));
    }
}

void step_stack(const Stack& boards, const Stack& out, const StepOptions& options) {
    if (boards.first.empty()) {
        std::ranges::fill(options.populations, 0);
        return;
    }
    StackRun(boards, out, options, {.every = options.generations}).run();
}

Integer count_frames(const StepOptions& options, const Integer& every) {
    check_generations(options.generations);
    if (every < 1) {
        throw Error("the `every` option is " + every.to_string() + ", but must be at least 1");
    }
    return (options.generations / every) + 1;
}

void check_trajectory_fits(const Integer& bytes) {
    check_machine_holds("this trajectory", bytes.to_double(),
                        "ask for fewer generations, or raise the `every` option");
}

void record_trajectory(const Stack& boards, const Stack& first_frames, std::ptrdiff_t frame_stride,
                       const StepOptions& options, const Integer& every) {
    if (!options.populations.empty()) {
        throw Error("a trajectory takes no populations; count the cells of its frames");
    }
    check_options(options, boards.count);
    const Integer stops = count_frames(options, every) - 1;
    if (!boards.first.empty()) {
        StackRun(boards, first_frames, options,
                 {stops == 0 ? 0 : every, stops.to_int64(), frame_stride})
            .run();
    }
}

} // namespace vivace::detail
