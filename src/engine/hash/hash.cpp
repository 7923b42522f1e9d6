#include "engine/hash/hash.hpp"

#include <algorithm>
#include <chrono>

#include "core/rule/two_state.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/system/team.hpp"
#include "core/text/commas.hpp"
#include "engine/hash/pace.hpp"
#include "engine/hash/population_cache.hpp"
#include "engine/hash/worker.hpp"

namespace vivace::detail {
namespace {

/// The cells in a store of their own. The root is high enough to have nodes as quarters.
Tree private_tree(const Cells& cells, std::uint64_t memory) {
    const Tree tree = cells.tree(memory);
    Tree copy = cells.is_tree() ? tree.compacted(memory) : tree;
    for (; copy.level <= tile_level; ++copy.level) {
        copy.root = copy.store->add(Quad{copy.root, 0, 0, 0});
    }
    return copy;
}

class HashStepper final : public Stepper {
public:
    HashStepper(const Tree& tree, const Setup& setup)
        : memory_(setup.memory), threads_(setup.threads), alternates_(alternates(setup.rule)),
          generation_(setup.generation), root_(tree.root), level_(tree.level),
          centre_x_(tree.x + Integer::power_of_two(level_ - 1)),
          centre_y_(tree.y + Integer::power_of_two(level_ - 1)), heap_(tree.store, heap_budget()),
          crew_{heap_, CompiledRule(TwoStateRule(setup.rule))} {
        crew_.workers.push_back(std::make_unique<Worker>(crew_));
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
            if (root_ == 0) {
                generation_ = target;
                return;
            }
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
            !can_copy(heap_.bytes_under(root_))) {
            heap_.shrink(stop_for_chores());
            if (!can_copy(heap_.store()->bytes())) {
                return Cells(tree());
            }
        }
        return Cells(heap_.store().use_count() > 1 ? tree() : tree().compacted());
    }

    Integer population() override { return populations_.population(tree(), heap_.numbering()); }
    std::optional<Rect> bounds() override { return tree().bounds(); }
    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        Cells(tree()).draw(viewport, pixels);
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

    /// The rest is for marks, stacks and queries.
    std::uint64_t heap_budget() const { return memory_ - (memory_ / 16); }

    Tree tree() const {
        const Integer half = Integer::power_of_two(level_ - 1);
        return {heap_.store(), root_, level_, centre_x_ - half, centre_y_ - half};
    }

    Worker& leader() { return *crew_.workers.front(); }

    std::uint64_t work() const {
        std::uint64_t total = 0;
        for (const auto& worker : crew_.workers) {
            total += worker->work();
        }
        return total;
    }

    void leave_store_to_snapshot() {
        const Tree copy = tree().compacted();
        heap_.adopt(copy.store);
        root_ = copy.root;
    }

    /// Takes back the workers' allowances, and lists every id that is held.
    SquareHeap::Roots stop_for_chores() {
        SquareHeap::Roots roots = {std::span(&root_, 1)};
        for (const auto& worker : crew_.workers) {
            heap_.give_back(worker->allowance());
            roots.push_back(worker->ids());
        }
        return roots;
    }

    void take_step(const Integer& generations, bool odd, const SquareHeap::KeepGoing& keep_going) {
        name_step(generations, odd);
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
        if (outcome == Outcome::done) {
            generation_ += generations;
            pace_.finished(generations, cost);
            crew_.batch_size = std::min(2 * crew_.batch_size, largest_batch);
        } else if (outcome == Outcome::interrupted) {
            pace_.interrupted(cost);
        } else if (outcome == Outcome::too_large && crew_.batch_size > 1) {
            crew_.batch_size = 1;
        } else if (generations > 1) {
            pace_.gave_up(generations, cost, outcome == Outcome::too_large);
        } else {
            refuse_over_limit("at generation " + abbreviated(generation_) + " the hash engine",
                              std::nullopt, memory_);
        }
    }

    /// A step like the last keeps its name, and so finds its memos.
    void name_step(const Integer& generations, bool odd) {
        HashStep& step = crew_.step;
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
        for (const auto& worker : crew_.workers) {
            worker->abandon();
        }
    }

    Outcome compute_step(const SquareHeap::KeepGoing& keep_going) {
        const std::uint64_t work_before = work();
        const std::uint64_t allowed_work = pace_.allowed_work(crew_.step.generations);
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
                   crew_.batch_size == largest_batch;
        };

        SquareHeap::Room room = SquareHeap::Room::made;
        while (room == SquareHeap::Room::made && !fit_root()) {
            room = heap_.make_room(stop_for_chores(), keep_going);
        }
        leader().begin(root_, level_);
        while (room == SquareHeap::Room::made) {
            crew_.stop = false;
            crew_.out_of_room = false;
            if (wants_help()) {
                work_together(worth_going_on);
            } else {
                heap_.set_team(nullptr);
                leader().lead([&] { return worth_going_on() && !wants_help(); });
            }
            if (leader().finished()) {
                root_ = leader().result();
                --level_;
                return Outcome::done;
            }
            if (too_dear || stop_wanted_) {
                return too_dear ? Outcome::too_dear : Outcome::interrupted;
            }
            if (crew_.out_of_room) {
                room = heap_.make_room(stop_for_chores(), keep_going);
            }
        }
        return room == SquareHeap::Room::exhausted ? Outcome::too_large : Outcome::interrupted;
    }

    void work_together(const std::function<bool()>& keep_going) {
        if (!team_) {
            team_.emplace(threads_);
        }
        while (std::ssize(crew_.workers) < team_->size()) {
            crew_.workers.push_back(std::make_unique<Worker>(crew_));
        }
        heap_.set_team(&*team_);
        team_->run([&](int member) {
            try {
                member == 0 ? leader().lead(keep_going) : crew_.workers[member]->help();
            } catch (...) {
                crew_.stop = true;
                throw;
            }
        });
    }

    /// Whether the live cells lie in the central square that is `depth` levels below the root.
    bool is_central(Level depth) const {
        const NodeStore& store = *heap_.store();
        for (std::size_t q = 0; q < 4; ++q) {
            NodeId id = store.quarters(root_)[q];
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
        const auto least_level = static_cast<Level>(
            std::max<std::uint64_t>((crew_.step.generations - 1).bit_width() + 3, leaf_level + 3));
        const NodeStore& store = *heap_.store();
        Allowance& allowance = leader().allowance();
        while (true) {
            const bool pad = level_ < least_level || !is_central(2);
            if (!pad && (level_ == least_level || !is_central(3))) {
                return true;
            }
            if (!heap_.reserve(allowance, 5, 0)) {
                return false;
            }
            Quad quarters = store.quarters(root_);
            for (std::size_t q = 0; q < 4; ++q) {
                if (pad) {
                    Quad larger{};
                    larger[3 - q] = quarters[q];
                    heap_.add(std::span(&larger, 1), &quarters[q], allowance);
                } else {
                    quarters[q] = store.quarters(quarters[q])[3 - q];
                }
            }
            heap_.add(std::span(&quarters, 1), &root_, allowance);
            level_ = pad ? level_ + 1 : level_ - 1;
        }
    }

    std::uint64_t memory_;
    int threads_;
    bool alternates_;
    Integer generation_;
    NodeId root_;
    Level level_;
    /// The root's centre never moves, so the plane is always cut along the same lines.
    Integer centre_x_;
    Integer centre_y_;
    Pace pace_;
    PopulationCache populations_{std::max(memory_ / 32, unbudgeted_bytes / 8)};
    bool stop_wanted_ = false;
    Clock::time_point next_poll_;
    std::optional<Team> team_;
    SquareHeap heap_;
    Crew crew_;
};

} // namespace

std::unique_ptr<Stepper> make_hash_stepper(Cells cells, const Setup& setup) {
    const Tree tree = private_tree(std::exchange(cells, {}), setup.memory);
    return std::make_unique<HashStepper>(tree, setup);
}

} // namespace vivace::detail
