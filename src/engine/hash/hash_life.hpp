/// The two-state hash engine, which the other two each vary in one way: StreamLife (hash.cpp) in
/// how a step is computed, and byte_leaves.hpp in what a leaf holds.
///
/// A run is cut into steps (pace.hpp). For each, the root is fitted (root.hpp), and the workers
/// compute its result (worker.hpp), stopping whenever the heap needs room (heap.hpp). A step that
/// proves too dear or too large is given up for a shorter one.
#pragma once

#include <optional>

#include "engine/hash/pace.hpp"
#include "engine/hash/population_cache.hpp"
#include "engine/hash/root.hpp"
#include "engine/hash/worker.hpp"
#include "engine/stepper.hpp"

namespace vivace::detail {

/// What a leaf means.
struct LeafKind {
    TileAdvancer advance_tiles;
    /// Whether odd and even generations follow different laws.
    bool alternates = false;
    /// These two are as in byte_leaves.hpp.
    Level scale = 0;
    LeafReader occupied_cells = nullptr;
};

class HashLife : public Stepper {
public:
    /// `spare_memory` is kept from the heap, for marks, stacks and queries.
    HashLife(const Tree& tree, const Setup& setup, LeafKind leaves, std::uint64_t spare_memory);

    Engine engine() const override { return Engine::hash; }
    Integer generation() const override { return generation_; }
    void advance_to(const Integer& target, Work& work) override;

    Cells cells() override;
    Integer population() override;
    std::optional<Rect> bounds() override { return is_plain() ? tree().bounds() : view().bounds(); }
    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        view().draw(viewport, pixels);
    }

protected:
    enum class Outcome : std::uint8_t { done, interrupted, too_dear, too_large };

    // How a step is computed.

    /// False if the step is too large to begin.
    virtual bool begin_step();
    /// Works until the step is done, and the root's layers are its result, or must stop.
    virtual Outcome work_on_step();
    /// Drops what is unfinished.
    virtual void abandon_step();
    /// Those that are held beside the root's and the workers'.
    virtual std::span<NodeId> other_ids() { return {}; }

    // How the cells are read.

    /// Whether `tree()` is the cells as they are. If not, they have to be assembled.
    virtual bool is_plain() const { return true; }
    virtual Cells assemble() const { return Cells(tree()); }

    Tree tree(std::size_t layer = 0) const { return root_.tree(heap_, layer); }
    HashRoot& root() { return root_; }
    SharedWork& shared() { return shared_; }
    /// Since the last step ended.
    std::uint64_t collections() const { return heap_.numbering() - numbering_before_step_; }

private:
    Worker& leader() { return *shared_.workers.front(); }
    Cells view();
    void take_over_store();
    SquareHeap::Roots stop_for_chores();
    void take_step(const Integer& generations, bool odd, Work& work);
    void name_step(const Integer& generations, bool odd);
    Outcome compute_step(Work& work);
    void work_together();

    std::uint64_t memory_;
    int threads_;
    bool alternates_;
    Integer generation_;
    HashRoot root_;
    PopulationCache populations_;
    std::optional<Team> team_;
    SquareHeap heap_;
    Pace pace_{heap_.is_top_heavy()};
    SharedWork shared_;
    /// Until the first step, the store is as it was given, and others may hold it.
    bool has_begun_ = false;
    std::uint64_t numbering_before_step_ = 0;
    /// The leader's count of results at which the step in hand gets more threads.
    std::uint64_t alone_until_ = 0;
    std::optional<Cells> assembled_;
};

} // namespace vivace::detail
