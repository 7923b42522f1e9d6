#include "engine/matrix/stack.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include <fmt/core.h>

#include "core/system/machine.hpp"
#include "core/system/team.hpp"
#include "engine/dense/slab.hpp"
#include "engine/dense/slicer.hpp"
#include "engine/matrix/matrix.hpp"
#include "engine/matrix/packed_run.hpp"
#include "engine/reporter.hpp"
#include "kernel/simd.hpp"

namespace vivace::detail {
namespace {

/// The boards go in batches, whose results stay packed until all are done, so that a cancelled call
/// changes nothing.
class StackRun {
public:
    StackRun(const RawStack& stack, const StepOptions& options, std::span<std::int64_t> populations)
        : stack_(stack), options_(&options), populations_(populations),
          rule_(TwoStateRule(options.rule), Triples::columns), width_(board(0).width()),
          height_(board(0).height()), lanes_(words_per_vector(active_simd())),
          batch_size_(suits_bits() ? lanes_ * word_bits : 1),
          results_((stack.count + batch_size_ - 1) / batch_size_),
          reporter_(options.progress, stack.count) {}

    void run() {
        const int threads = resolve_threads(options_->threads);
        Team team(static_cast<int>(std::min<std::size_t>(threads, results_.size())));
        threads_per_board_ = threads / team.size();
        share_batches(team, [&](std::size_t batch, int member) {
            results_[batch] =
                batch_size_ == 1 ? run_board(batch, member) : run_batch(batch, member);
            boards_done_ += boards_in(batch);
        });
        if (cancelled_) {
            throw_cancelled();
        }
        share_batches(team, [&](std::size_t batch, int /*member*/) { store(batch); });
    }

private:
    Matrix board(std::size_t index) const {
        RawMatrix raw = stack_.first;
        raw.data = static_cast<std::byte*>(raw.data) +
                   (stack_.board_stride * static_cast<std::ptrdiff_t>(index));
        const Matrix matrix(raw);
        return rule_.kind() == Circuit::Kind::table ? matrix : matrix.in_memory_order();
    }

    bool suits_bits() const {
        constexpr std::int64_t largest_board = 128 * std::int64_t{128}; // A batch is then 1 MiB.
        constexpr int longest_run = 100'000;
        const auto fewest_boards = static_cast<std::size_t>(lanes_ * 16);
        return width_ >= 2 && width_ * height_ <= largest_board && stack_.count >= fewest_boards &&
               (options_->generations <= longest_run || !populations_.empty());
    }

    std::size_t boards_in(std::size_t batch) const {
        return std::min(batch_size_, stack_.count - (batch * batch_size_));
    }

    template <class Work>
    void share_batches(Team& team, Work work) {
        std::atomic<std::size_t> next = 0;
        team.run([&](int member) {
            for (std::size_t batch = next++; batch < results_.size() && !cancelled_;
                 batch = next++) {
                work(batch, member);
            }
        });
    }

    /// Only the calling thread may use the callback.
    bool keep_going(int member) {
        if (member == 0 && !reporter_.report(boards_done_.load())) {
            cancelled_ = true;
        }
        return !cancelled_;
    }

    std::int64_t& population(std::size_t index, std::int64_t generation) const {
        return populations_[(index * (populations_.size() / stack_.count)) + generation];
    }

    Bitmap run_board(std::size_t index, int member) {
        Universe universe = universe_of(board(index).packed(), *options_, threads_per_board_);
        if (populations_.empty()) {
            universe.advance(options_->generations,
                             [&](const Progress&) { return keep_going(member); });
            return board_of(std::move(universe));
        }
        population(index, 0) = universe.population().to_int64();
        for (std::int64_t done = 1; done <= options_->generations && keep_going(member); ++done) {
            universe.advance();
            population(index, done) = universe.population().to_int64();
        }
        return board_of(std::move(universe));
    }

    /// Lays a batch out as one bitmap: 64 boards side by side, and a row of those for each lane.
    Bitmap gather(std::size_t batch) const {
        Bitmap mosaic(width_ * word_bits, height_ * lanes_);
        std::vector<Word> row(words_for(width_));
        for (std::int64_t i = 0; std::cmp_less(i, boards_in(batch)); ++i) {
            const Matrix matrix = board((batch * batch_size_) + i);
            for (std::int64_t y = 0; y < height_; ++y) {
                matrix.pack(y, row.data());
                for (std::int64_t word = 0; word < std::ssize(row); ++word) {
                    merge_word_at(mosaic.row((i / word_bits * height_) + y),
                                  (i % word_bits * width_) + (word * word_bits), row[word]);
                }
            }
        }
        return mosaic;
    }

    void store(std::size_t batch) const {
        std::vector<Word> row(words_for(width_));
        for (std::int64_t i = 0; std::cmp_less(i, boards_in(batch)); ++i) {
            const Matrix matrix = board((batch * batch_size_) + i);
            for (std::int64_t y = 0; y < height_; ++y) {
                for (std::int64_t word = 0; word < std::ssize(row); ++word) {
                    row[word] = word_at(results_[batch].row((i / word_bits * height_) + y),
                                        (i % word_bits * width_) + (word * word_bits));
                }
                matrix.unpack(y, row.data());
            }
        }
    }

    Bitmap run_batch(std::size_t batch, int member) {
        const bool wraps = options_->edges == Edges::wrap;
        const Beyond beyond = wraps ? Beyond::own_far_edge : Beyond::dead;
        Bitmap mosaic = gather(batch);
        const auto row_of = [&](std::int64_t line, std::int64_t band) {
            return mosaic.row((band * height_) + line);
        };
        Slab slab(LineLayout::of_stack(width_, wraps, lanes_), mosaic.height(), 1, beyond, beyond);
        Slicer slicer(slab.layout);
        slicer.slice(slab.lines(), row_of);

        const std::int64_t generations = options_->generations.to_int64();
        const std::int64_t per_poll = populations_.empty() ? 64 : 1;
        record_populations(slab, batch, 0);
        for (std::int64_t done = 0; done < generations && keep_going(member); done += per_poll) {
            advance_slab(slab, {&rule_, false, std::min(per_poll, generations - done)});
            record_populations(slab, batch, done + 1);
        }
        slicer.unslice(slab.lines(), row_of);
        return mosaic;
    }

    void record_populations(const Slab& slab, std::size_t batch, std::int64_t generation) const {
        if (populations_.empty()) {
            return;
        }
        const BitCounts counts = count_by_bit(slab.layout, slab.lines());
        for (std::size_t i = 0; i < boards_in(batch); ++i) {
            population((batch * batch_size_) + i, generation) =
                static_cast<std::int64_t>(counts[i % word_bits][i / word_bits]);
        }
    }

    RawStack stack_;
    const StepOptions* options_;
    std::span<std::int64_t> populations_;
    CompiledRule rule_;
    std::int64_t width_;
    std::int64_t height_;
    std::int64_t lanes_;
    std::size_t batch_size_;
    std::vector<Bitmap> results_;
    Reporter reporter_;
    int threads_per_board_ = 1;
    std::atomic<std::size_t> boards_done_ = 0;
    std::atomic<bool> cancelled_ = false;
};

} // namespace

void step_stack(const RawStack& stack, const StepOptions& options,
                std::span<std::int64_t> populations) {
    check_options(options);
    if (stack.count == 0 || Matrix(stack.first).empty()) {
        std::ranges::fill(populations, 0);
        return;
    }
    RawMatrix raw = stack.first;
    std::array extents = {Extent{stack.count, stack.board_stride}, Extent{raw.rows, raw.row_stride},
                          Extent{raw.columns, raw.column_stride}};
    check_no_overlap(extents, raw.cell_size);
    for (std::size_t index = 0; index < stack.count; ++index) {
        raw.data = static_cast<std::byte*>(stack.first.data) +
                   (stack.board_stride * static_cast<std::ptrdiff_t>(index));
        Matrix(raw).check_cells(fmt::format("board {} of the stack: ", index + 1));
    }
    StackRun(stack, options, populations).run();
}

} // namespace vivace::detail
