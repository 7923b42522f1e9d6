#include "engine/hash/hash.hpp"

#include <algorithm>
#include <chrono>

#include "core/rule/two_state.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/system/team.hpp"
#include "core/text/commas.hpp"
#include "engine/hash/byte_leaves.hpp"
#include "engine/hash/pace.hpp"
#include "engine/hash/population_cache.hpp"
#include "engine/hash/streams.hpp"
#include "engine/hash/worker.hpp"

namespace vivace::detail {
namespace {

std::optional<ByteLeaves> byte_leaves_for(const Rule& rule) {
    return rule.is_life_like() ? std::nullopt : std::optional(ByteLeaves(rule));
}

/// The cells in a store of their own. The root is high enough to have nodes as quarters.
Tree private_tree(const Cells& cells, const std::optional<ByteLeaves>& bytes,
                  std::uint64_t memory) {
    const Tree tree = bytes ? bytes->pack(cells, memory) : cells.tree(memory);
    Tree copy = cells.is_tree() && !bytes ? tree.compacted(memory) : tree;
    for (; copy.level <= tile_level; ++copy.level) {
        copy.root = copy.store->add(Quad{copy.root, 0, 0, 0});
    }
    return copy;
}

class HashStepper final : public Stepper {
public:
    HashStepper(const Tree& tree, std::optional<ByteLeaves> bytes, const Setup& setup,
                bool parts_streams)
        : bytes_(std::move(bytes)), scale_(bytes_ ? ByteLeaves::scale : 0), memory_(setup.memory),
          threads_(setup.threads), alternates_(!bytes_ && alternates(setup.rule)),
          generation_(setup.generation), root_{tree.root, 0}, level_(tree.level),
          centre_x_(tree.x + half_side()), centre_y_(tree.y + half_side()),
          // The rest is for marks, stacks and queries, and for how the squares move.
          heap_(tree.store, memory_ - (memory_ / (parts_streams ? 4 : 16))),
          shared_{heap_,
                  bytes_ ? [this](bool /*odd*/, auto... rest) { bytes_->advance_tiles(rest...); }
                         : two_state_advancer(setup.rule)} {
        shared_.workers.push_back(std::make_unique<Worker>(shared_));
        if (parts_streams) {
            streams_ = std::make_unique<StreamWorker>(shared_);
        }
    }

    Engine engine() const override { return Engine::hash; }
    Integer generation() const override { return generation_; }

    void advance_to(const Integer& target, const Poll& poll) override {
        stop_wanted_ = false;
        next_poll_ = Clock::now() + poll_interval;
        const SquareHeap::KeepGoing keep_going = [&] {
            stop_wanted_ = stop_wanted_ || (poll && !poll(generation_));
            next_poll_ = Clock::now() + poll_interval;
            return !stop_wanted_;
        };
        if (generation_ < target && heap_.store().use_count() > 1) {
            leave_store_to_snapshot();
        }
        while (generation_ < target && !stop_wanted_) {
            if (root_ == Layers{}) {
                generation_ = target;
                return;
            }
            assembled_.reset();
            // Full steps are even, so after this their results all start on an even generation.
            const bool odd = alternates_ && generation_.bit(0);
            take_step(odd ? 1 : pace_.next_step(target - generation_), odd, keep_going);
            if (generation_ < target && Clock::now() >= next_poll_) {
                keep_going();
            }
        }
    }

    Cells cells() override {
        // Copying the cells, and then saving them, takes several times their own size.
        const auto can_copy = [&](std::uint64_t bytes) {
            return heap_.store()->bytes() + (5 * bytes) <= memory_ + unbudgeted_bytes;
        };
        if (heap_.store().use_count() == 1 && !can_copy(heap_.store()->bytes()) &&
            !can_copy(heap_.bytes_under(root_[0]) + heap_.bytes_under(root_[1]))) {
            heap_.shrink(stop_for_chores());
            if (is_plain() && !can_copy(heap_.store()->bytes())) {
                return Cells(tree());
            }
        }
        if (!is_plain()) {
            return assembled();
        }
        return Cells(heap_.store().use_count() > 1 ? tree() : tree().compacted());
    }

    Integer population() override { return population_of(0) + population_of(1); }
    std::optional<Rect> bounds() override {
        if (bytes_) {
            return ByteLeaves::bounds(tree());
        }
        return is_plain() ? tree().bounds() : assembled().bounds();
    }
    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        (is_plain() ? Cells(tree()) : assembled()).draw(viewport, pixels);
    }

private:
    using Clock = std::chrono::steady_clock;

    enum class Outcome : std::uint8_t { done, interrupted, too_dear, too_large };

    static constexpr std::chrono::milliseconds poll_interval{1};
    /// What a query may take for a moment, whatever the limit.
    static constexpr std::uint64_t unbudgeted_bytes = std::uint64_t{8} << 20U;
    /// Results computed before more threads are worth starting, and in each step, worth waking.
    static constexpr std::uint64_t work_before_threads = 1U << 13U;
    static constexpr std::uint64_t work_before_sharing = 1U << 8U;

    Integer half_side() const { return Integer::power_of_two(level_ - 1 - scale_); }

    Tree tree(std::size_t layer = 0) const {
        return {heap_.store(), root_[layer], level_, centre_x_ - half_side(),
                centre_y_ - half_side()};
    }

    /// Whether `tree()` is the cells as they are. If not, they have to be `assembled`.
    bool is_plain() const { return !bytes_ && root_[1] == 0; }

    const Cells& assembled() {
        if (!assembled_) {
            assembled_ = bytes_ ? bytes_->unpack(tree())
                                : Cells(combine(SetOperation::either, tree(0), tree(1)));
        }
        return *assembled_;
    }

    Integer population_of(std::size_t layer) {
        if (root_[layer] == 0) {
            return 0;
        }
        if (const auto count = populations_.population(tree(layer), heap_.numbering())) {
            return *count;
        }
        return bytes_ ? assembled().population() : tree(layer).population();
    }

    Worker& leader() { return *shared_.workers.front(); }

    std::uint64_t work() const {
        std::uint64_t total = streams_ ? streams_->work() : 0;
        for (const auto& worker : shared_.workers) {
            total += worker->work();
        }
        return total;
    }

    void leave_store_to_snapshot() {
        const Tree copy = tree().compacted();
        heap_.adopt(copy.store);
        root_[0] = copy.root;
    }

    /// Takes back the workers' allowances, and lists every id that is held.
    SquareHeap::Roots stop_for_chores() {
        SquareHeap::Roots roots = {root_, streams_ ? streams_->ids() : std::span<NodeId>()};
        for (const auto& worker : shared_.workers) {
            heap_.give_back(worker->allowance());
            roots.push_back(worker->ids());
        }
        return roots;
    }

    void take_step(const Integer& generations, bool odd, const SquareHeap::KeepGoing& keep_going) {
        name_step(generations << scale_, odd);
        const std::uint64_t work_before = work();
        Outcome outcome = Outcome::interrupted;
        try {
            outcome = compute_step(keep_going);
        } catch (...) {
            abandon_step();
            throw;
        }
        abandon_step();
        const std::uint64_t cost = work() - work_before;
        if (outcome != Outcome::interrupted) {
            numbering_before_step_ = heap_.numbering();
        }
        if (outcome == Outcome::done) {
            generation_ += generations;
            pace_.finished(generations, cost);
            shared_.batch_size = std::min(2 * shared_.batch_size, largest_batch);
        } else if (outcome == Outcome::interrupted) {
            pace_.interrupted(cost);
        } else if (outcome == Outcome::too_large && shared_.batch_size > 1) {
            shared_.batch_size = 1;
        } else if (generations > 1) {
            pace_.gave_up(generations, cost, outcome == Outcome::too_large);
        } else {
            refuse_over_limit("at generation " + abbreviated(generation_) + " the hash engine",
                              std::nullopt, memory_);
        }
    }

    /// A step like the last keeps its name, and so finds its memos.
    void name_step(const Integer& generations, bool odd) {
        HashStep& step = shared_.step;
        if (step.generations == generations && step.from_odd_generation == odd) {
            return;
        }
        if (step.name == std::numeric_limits<NodeId>::max()) {
            heap_.shrink(stop_for_chores()); // No memo survives this, so names can start again.
            step.name = 0;
        }
        step = {generations, odd, step.name + 1, static_cast<Level>(generations.bit_width() - 1)};
        if (generations != Integer::power_of_two(step.lowest_bit)) {
            for (step.lowest_bit = 0; !generations.bit(step.lowest_bit);) {
                ++step.lowest_bit;
            }
        }
    }

    void abandon_step() {
        if (streams_) {
            streams_->abandon();
        }
        for (const auto& worker : shared_.workers) {
            worker->abandon();
        }
    }

    Outcome compute_step(const SquareHeap::KeepGoing& keep_going) {
        const std::uint64_t work_before = work();
        const std::uint64_t allowed_work = pace_.allowed_work(shared_.step.generations >> scale_);
        bool too_dear = false;
        const auto worth_going_on = [&] {
            // Finding its place again takes a resumed step some time. If it could be stopped before
            // its first new result, then a caller who always stops it would never get further.
            if (Clock::now() >= next_poll_ && work() != work_before) {
                too_dear = work() - work_before > allowed_work;
                keep_going();
            }
            return !too_dear && !stop_wanted_;
        };
        // Most steps of a small job are over before other threads could join in.
        const std::uint64_t alone_until =
            std::max(work_before_threads, leader().work() + work_before_sharing);
        const auto wants_help = [&] {
            // More workers hold more squares, which a heap that is short of room cannot afford.
            return threads_ > 1 && leader().work() >= alone_until &&
                   shared_.batch_size == largest_batch;
        };

        SquareHeap::Room room = SquareHeap::Room::made;
        while (room == SquareHeap::Room::made && !fit_root()) {
            room = heap_.make_room(stop_for_chores(), keep_going);
        }
        if (streams_ && level_ > StreamWorker::highest_level) {
            return Outcome::too_large;
        }
        if (!streams_) {
            leader().begin(std::span(root_).first(1), level_, Worker::Span::partial);
        }
        // A collection loses most results of pairs, so a step that needs many may never end.
        constexpr std::uint64_t most_collections_of_pairs = 2;
        while (room == SquareHeap::Room::made) {
            shared_.stop = false;
            shared_.out_of_room = false;
            if (streams_ ? streams_->advance(root_, level_, worth_going_on)
                         : work_on(worth_going_on, wants_help)) {
                --level_;
                return Outcome::done;
            }
            if (streams_ &&
                heap_.numbering() - numbering_before_step_ >= most_collections_of_pairs) {
                return Outcome::too_large;
            }
            if (too_dear || stop_wanted_) {
                return too_dear ? Outcome::too_dear : Outcome::interrupted;
            }
            if (shared_.out_of_room) {
                room = heap_.make_room(stop_for_chores(), keep_going);
            }
        }
        return room == SquareHeap::Room::exhausted ? Outcome::too_large : Outcome::interrupted;
    }

    /// Whether the step is done.
    bool work_on(const std::function<bool()>& keep_going, const std::function<bool()>& wants_help) {
        if (wants_help()) {
            work_together(keep_going);
        } else {
            heap_.set_team(nullptr);
            leader().lead([&] { return keep_going() && !wants_help(); });
        }
        if (leader().finished()) {
            root_[0] = *leader().results();
        }
        return leader().finished();
    }

    void work_together(const std::function<bool()>& keep_going) {
        if (!team_) {
            team_.emplace(threads_);
        }
        while (std::ssize(shared_.workers) < team_->size()) {
            shared_.workers.push_back(std::make_unique<Worker>(shared_));
        }
        heap_.set_team(&*team_);
        team_->run([&](int member) {
            try {
                member == 0 ? leader().lead(keep_going) : shared_.workers[member]->help();
            } catch (...) {
                shared_.stop = true;
                throw;
            }
        });
    }

    /// Whether the live cells lie in the central square that is `depth` levels below the root.
    bool is_central(Level depth) const {
        const NodeStore& store = *heap_.store();
        for (std::size_t corner = 0; corner < 4 * root_.size(); ++corner) {
            const std::size_t q = corner % 4;
            NodeId id = store.quarters(root_[corner / 4])[q];
            for (Level i = 0; i < depth; ++i) {
                Quad quarters = store.quarters(id);
                id = std::exchange(quarters[3 - q], 0);
                if (!is_empty(quarters)) {
                    return false;
                }
            }
        }
        return true;
    }

    /// Pads or trims the root about its fixed centre, to the lowest level at which its result holds
    /// all that the step can reach. Returns false if the heap needs room first.
    bool fit_root() {
        const auto least_level = static_cast<Level>(std::max<std::uint64_t>(
            (shared_.step.generations - 1).bit_width() + 3, leaf_level + 3 + scale_));
        const NodeStore& store = *heap_.store();
        Allowance& allowance = leader().allowance();
        while (true) {
            const bool pad = level_ < least_level || !is_central(2);
            if (!pad && (level_ == least_level || !is_central(3))) {
                return true;
            }
            if (!heap_.reserve(allowance, 5 * root_.size(), 0)) {
                return false;
            }
            for (NodeId& layer : root_) {
                Quad quarters = store.quarters(layer);
                for (std::size_t q = 0; q < 4; ++q) {
                    if (pad) {
                        Quad larger{};
                        larger[3 - q] = quarters[q];
                        heap_.add(std::span(&larger, 1), &quarters[q], allowance);
                    } else {
                        quarters[q] = store.quarters(quarters[q])[3 - q];
                    }
                }
                heap_.add(std::span(&quarters, 1), &layer, allowance);
            }
            level_ = pad ? level_ + 1 : level_ - 1;
        }
    }

    std::optional<ByteLeaves> bytes_;
    Level scale_;
    std::uint64_t memory_;
    int threads_;
    bool alternates_;
    Integer generation_;
    /// The second is empty unless streams are kept apart.
    Layers root_;
    Level level_;
    /// The root's centre never moves, so the plane is always cut along the same lines.
    Integer centre_x_;
    Integer centre_y_;
    Pace pace_;
    PopulationCache populations_{std::max(memory_ / 32, unbudgeted_bytes / 8),
                                 bytes_ ? ByteLeaves::occupied_cells : nullptr};
    bool stop_wanted_ = false;
    Clock::time_point next_poll_;
    std::optional<Team> team_;
    SquareHeap heap_;
    SharedWork shared_;
    std::uint64_t numbering_before_step_ = heap_.numbering();
    std::unique_ptr<StreamWorker> streams_;
    std::optional<Cells> assembled_;
};

} // namespace

std::unique_ptr<Stepper> make_hash_stepper(Cells cells, const Setup& setup) {
    std::optional<ByteLeaves> bytes = byte_leaves_for(setup.rule);
    const Tree tree = private_tree(std::exchange(cells, {}), bytes, setup.memory);
    return std::make_unique<HashStepper>(tree, std::move(bytes), setup, false);
}

std::unique_ptr<Stepper> make_stream_stepper(Cells cells, const Setup& setup) {
    const Tree tree = private_tree(std::exchange(cells, {}), std::nullopt, setup.memory);
    return std::make_unique<HashStepper>(tree, std::nullopt, setup, true);
}

} // namespace vivace::detail
