#include "engine/hash/hash_life.hpp"

#include <algorithm>

#include "core/system/memory.hpp"
#include "core/text/commas.hpp"

namespace vivace::detail {
namespace {

/// What a query may take for a moment, whatever the limit.
constexpr std::uint64_t unbudgeted_bytes = std::uint64_t{8} << 20U;

} // namespace

HashLife::HashLife(const Tree& tree, const Setup& setup, LeafKind leaves,
                   std::uint64_t spare_memory)
    : memory_(setup.memory), threads_(setup.threads), alternates_(leaves.alternates),
      generation_(setup.generation), root_(tree, leaves.scale),
      populations_(std::max(memory_ / 32, unbudgeted_bytes / 8), leaves.occupied_cells),
      heap_(tree.store, memory_ - spare_memory), shared_{heap_, std::move(leaves.advance_tiles)} {
    shared_.workers.push_back(std::make_unique<Worker>(shared_));
}

void HashLife::advance_to(const Integer& target, Work& work) {
    if (generation_ < target) {
        take_over_store();
    }
    shared_.lookout.start(work);
    while (generation_ < target) {
        if (root_.layers == Layers{}) {
            generation_ = target;
            return;
        }
        assembled_.reset();
        work.note(generation_);
        // Full steps are even, so after this their results all start on an even generation.
        const bool odd = alternates_ && generation_.bit(0);
        take_step(odd ? 1 : pace_.next_step(target - generation_), odd, work);
        if (generation_ < target) {
            shared_.lookout.report(generation_);
        }
    }
}

Cells HashLife::cells() {
    // Copying the cells, and then saving them, takes several times their own size.
    const auto can_copy = [&](std::uint64_t bytes) {
        return heap_.store()->bytes() + (5 * bytes) <= memory_ + unbudgeted_bytes;
    };
    if (heap_.store().use_count() == 1 && !can_copy(heap_.store()->bytes()) &&
        !can_copy(heap_.bytes_under(root_.layers[0]) + heap_.bytes_under(root_.layers[1]))) {
        heap_.shrink(stop_for_chores());
        if (!can_copy(heap_.store()->bytes())) {
            return view();
        }
    }
    return is_plain() && heap_.store().use_count() == 1 ? Cells(tree().compacted()) : view();
}

Integer HashLife::population() {
    Integer total;
    for (std::size_t layer = 0; layer < root_.layers.size(); ++layer) {
        const auto count = root_.layers[layer] == 0
                               ? Integer()
                               : populations_.population(tree(layer), heap_.numbering());
        if (!count) {
            return view().population();
        }
        total += *count;
    }
    return total;
}

Cells HashLife::view() {
    if (is_plain()) {
        return Cells(tree());
    }
    if (!assembled_) {
        assembled_ = assemble();
    }
    return *assembled_;
}

/// Cells that nobody else holds are not copied, so a run resumes in the memory that it ran in.
void HashLife::take_over_store() {
    const bool is_shared = heap_.store().use_count() > 1;
    if (is_shared) {
        const Work copying({.memory = memory_});
        const Tree copy = tree().compacted();
        heap_.adopt(copy.store);
        root_.layers[0] = copy.root;
    } else if (!has_begun_) {
        heap_.forget_results();
    }
    if (!std::exchange(has_begun_, true) || is_shared) {
        numbering_before_step_ = heap_.numbering();
    }
}

/// Takes back the workers' allowances, and lists every id that is held.
SquareHeap::Roots HashLife::stop_for_chores() {
    SquareHeap::Roots roots = {root_.layers, other_ids()};
    for (const auto& worker : shared_.workers) {
        heap_.give_back(worker->allowance());
        roots.push_back(worker->ids());
    }
    return roots;
}

void HashLife::take_step(const Integer& generations, bool odd, Work& work) {
    name_step(generations << root_.scale(), odd);
    const std::uint64_t results_before = shared_.results();
    shared_.lookout.begin_step(results_before, pace_.allowed_work(generations));
    Outcome outcome = Outcome::interrupted;
    try {
        outcome = compute_step(work);
    } catch (...) {
        abandon_step();
        throw;
    }
    abandon_step();
    const std::uint64_t cost = shared_.results() - results_before;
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
void HashLife::name_step(const Integer& generations, bool odd) {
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

HashLife::Outcome HashLife::compute_step(Work& work) {
    using Room = SquareHeap::Room;
    Room room = Room::made;
    while (room == Room::made &&
           !root_.fit(shared_.step.generations, heap_, leader().allowance())) {
        room = heap_.make_room(stop_for_chores(), work);
    }
    if (room == Room::made && !begin_step()) {
        return Outcome::too_large;
    }
    while (room == Room::made) {
        shared_.stop = false;
        shared_.out_of_room = false;
        const Outcome outcome = work_on_step();
        if (outcome != Outcome::interrupted) {
            root_.level -= outcome == Outcome::done ? 1 : 0;
            return outcome;
        }
        if (shared_.lookout.has_said_stop()) {
            return shared_.lookout.is_too_dear() ? Outcome::too_dear : Outcome::interrupted;
        }
        if (shared_.out_of_room) {
            room = heap_.make_room(stop_for_chores(), work);
        }
    }
    return room == Room::exhausted ? Outcome::too_large : Outcome::interrupted;
}

bool HashLife::begin_step() {
    // Results computed before more threads are worth starting, and in each step, worth waking.
    constexpr std::uint64_t work_before_threads = 1U << 13U;
    constexpr std::uint64_t work_before_sharing = 1U << 8U;
    // More workers hold more squares, which a heap that is short of room cannot afford.
    alone_until_ = threads_ > 1 && shared_.batch_size == largest_batch
                       ? std::max(work_before_threads, leader().work() + work_before_sharing)
                       : Worker::to_the_end;
    leader().begin(std::span(root_.layers).first(1), root_.level, Worker::Span::partial);
    return true;
}

HashLife::Outcome HashLife::work_on_step() {
    if (leader().work() >= alone_until_) {
        work_together();
    } else {
        heap_.set_team(nullptr);
        leader().lead(alone_until_);
    }
    if (!leader().finished()) {
        return Outcome::interrupted;
    }
    root_.layers[0] = *leader().results();
    return Outcome::done;
}

void HashLife::abandon_step() {
    for (const auto& worker : shared_.workers) {
        worker->abandon();
    }
}

void HashLife::work_together() {
    if (!team_) {
        team_.emplace(threads_);
    }
    while (std::ssize(shared_.workers) < team_->size()) {
        shared_.workers.push_back(std::make_unique<Worker>(shared_));
    }
    heap_.set_team(&*team_);
    team_->run([&](int member) {
        try {
            member == 0 ? leader().lead() : shared_.workers[member]->help();
        } catch (...) {
            shared_.stop = true;
            throw;
        }
    });
}

} // namespace vivace::detail
