/// Advances a very wide board, whose lines would outgrow the caches, a strip of columns at a time.
///
/// The board stays in ordinary rows. Each strip is copied into a window with a margin of its
/// neighbours' cells on either side, sliced, advanced, and copied back. A generation spoils one
/// more column of each margin, so a pass makes as many generations as a margin has columns.
///
///     board     | strip 0 | strip 1 | strip 2 |
///     window 1          |::         ::|
///
/// All margins are saved before any strip changes. After that the strips are independent, and
/// threads share them.
#pragma once

#include <cstdint>
#include <vector>

#include "core/system/team.hpp"
#include "engine/dense/pass_stepper.hpp"
#include "engine/dense/sliced/slicer.hpp"
#include "engine/dense/sliced/slicing_plan.hpp"

namespace vivace::detail {

class StripStepper final : public PassStepper {
public:
    /// `team` must outlive this.
    StripStepper(const BoardShape& shape, const PassPlan& plan, Team& team);

    void run_pass(Bitmap& board, const CompiledRule& rule, bool from_odd_generation,
                  std::int64_t generations) override;

private:
    struct Strip {
        /// The board's words that are the strip's own.
        std::int64_t first_word;
        std::int64_t end_word;
        /// The board's column at which the window starts; negative where it wraps.
        std::int64_t left;
        /// The window's words that hold only the strip's own cells.
        std::int64_t first_inner;
        std::int64_t end_inner;
        /// The others, row by row.
        std::vector<Word> margins{};
    };
    /// What one thread needs.
    struct Window {
        Bitmap rows;
        Slicer slicer;
        Slab slab;
    };

    void save_margins(const Bitmap& board, Strip& strip) const;
    static void load(const Bitmap& board, const Strip& strip, Bitmap& window);
    static void store(const Bitmap& window, const Strip& strip, Bitmap& board);

    BoardShape shape_;
    std::int64_t window_words_;
    Team* team_;
    std::vector<Strip> strips_;
    std::vector<Window> windows_;
};

} // namespace vivace::detail
