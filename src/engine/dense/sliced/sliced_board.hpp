/// A whole board in the bit-sliced layout: the fast way to run many generations.
///
/// The board is cut into slabs of rows, each re-laid within the memory that its rows had. Slabs
/// meet only through the halos that they leave for each other after every pass, so threads share a
/// board by taking slabs, and wait for each other once per pass.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <vivace/geometry.hpp>

#include "core/system/team.hpp"
#include "engine/dense/sliced/slab.hpp"
#include "engine/dense/sliced/slicer.hpp"
#include "engine/dense/sliced/slicing_plan.hpp"

namespace vivace::detail {

class SlicedBoard {
public:
    /// Takes `board`, for which `plan` was made; or throws `MemoryError` and leaves it as it was.
    /// `team` must outlive this.
    SlicedBoard(Bitmap&& board, const SlicingPlan& plan, Team& team);

    /// `rule` is compiled for `Triples::columns`.
    void advance(const CompiledRule& rule, bool from_odd_generation, std::int64_t generations,
                 Counts counts = {});

    std::int64_t population() const;
    std::optional<Rect> bounds() const;
    /// Equal for equal cells under the same plan.
    std::uint64_t fingerprint() const;

    /// Boards under the same plan have the same cells in the same places of these.
    std::span<Word* const> lines_of(std::size_t slab) const { return slabs_[slab].lines(); }
    /// Calls `rewrite(slab)`, which may change that slab's lines, on each slab, sharing them among
    /// the threads.
    void rewrite_slabs(const std::function<void(std::size_t slab)>& rewrite);

    /// Copy a few whole rows out and in, such as the halo that another machine holds.
    Bitmap read_rows(std::int64_t first, std::int64_t count);
    void write_rows(std::int64_t first, const Bitmap& rows);

    /// The board in ordinary rows again, in the same memory.
    Bitmap release() &&;

private:
    /// What one thread needs to re-lay a slab.
    struct Scratch {
        Slicer slicer;
        Bitmap rows;
    };
    /// A slab's rows for its neighbours. Passes take turns with two of these, so that a slab can
    /// fill one while slower neighbours still read the other.
    struct Halos {
        std::vector<Word> top;
        std::vector<Word> bottom;
    };

    std::span<Word> memory_of(std::size_t slab);
    /// Calls `job(slab, member)` on each slab, dealing them to the first `members` threads.
    template <class Job>
    void share_slabs(std::size_t members, const Job& job) const;
    /// What `survey(slab)` gives for each slab.
    template <class Survey>
    auto survey_slabs(Survey survey) const;
    /// Unslices the line with row `y`, calls `use(row)`, and slices it again if `writing`.
    template <class Use>
    void visit_row(std::int64_t y, bool writing, Use use);
    void give_halos(std::size_t slab, std::size_t turn);
    void run_pass(const CompiledRule& rule, bool odd, std::int64_t depth, Counts counts);

    SlicingPlan plan_;
    Team* team_;
    Bitmap memory_;
    Split slab_rows_;
    std::vector<Slab> slabs_;
    std::vector<Scratch> scratches_;
    std::vector<std::array<Halos, 2>> halos_;
    std::size_t turn_ = 0;
};

} // namespace vivace::detail
