#include "engine/auto/margin_board.hpp"

#include <algorithm>

#include "core/system/memory.hpp"
#include "engine/auto/leaper.hpp"
#include "engine/engines.hpp"
#include "pattern/areas.hpp"

namespace vivace::detail {
namespace {

/// Moving costs some tens of generations, and a soup spreads by a quarter of a cell in each.
Rect board_around(const Rect& bounds) {
    const Integer margin = std::max<Integer>(std::min(bounds.width, bounds.height) / 32, 48);
    const Integer width = (bounds.width + (2 * margin) + word_bits - 1) / word_bits * word_bits;
    return {bounds.x - ((width - bounds.width) / 2), bounds.y - margin, width,
            bounds.height + (2 * margin)};
}

class MarginBoard final : public Stepper {
public:
    MarginBoard(Cells cells, Setup setup) : setup_(std::move(setup)), resting_(std::move(cells)) {}

    Engine engine() const override { return Engine::dense; }
    Integer generation() const override {
        return inner_ ? inner_->generation() : setup_.generation;
    }
    Cells cells() override {
        return inner_ ? inner_->cells().translated(board_.x, board_.y) : resting_;
    }
    Integer population() override { return inner_ ? inner_->population() : resting_.population(); }

    std::optional<Rect> bounds() override {
        return inner_ ? moved_by(inner_->bounds(), board_.x, board_.y) : resting_.bounds();
    }

    void advance_to(const Integer& target, Work& work) override {
        while (generation() < target) {
            if (!inner_ || generation() == valid_until_) {
                make_room(target);
            }
            const Integer goal = std::min(target, valid_until_);
            inner_->advance_to(goal, work);
        }
    }

private:
    void make_room(const Integer& target) {
        // A multiple of the generations that the dense engine takes in one pass over memory.
        constexpr std::int64_t shortest_run = 16;
        const auto room = [&] {
            const std::optional<Rect> bounds = inner_->bounds();
            return bounds ? distance_to_edge(*bounds, setup_.grid) / shortest_run * shortest_run
                          : target - generation();
        };
        Integer run = inner_ ? room() : 0;
        if (run == 0) {
            move_to_new_board();
            run = room();
        }
        valid_until_ = generation() + run;
    }

    void move_to_new_board() {
        resting_ = cells();
        setup_.generation = generation();
        inner_.reset();
        board_ = board_around(resting_.bounds().value_or(Rect{}));
        // The old board and the new one exist at once.
        check_memory("this pattern as a board",
                     board_.width.to_double() * board_.height.to_double() / 4, setup_.memory);
        setup_.grid = Grid(board_.width.to_int64(), board_.height.to_int64());
        Setup setup = setup_;
        setup.memory -= setup.memory / 4;
        inner_ = make_stepper(Engine::dense, Cells(Cells(resting_).take_bitmap(board_)), setup);
        resting_ = {};
    }

    Setup setup_;
    /// The cells are here, or else on `board_` in `inner_`.
    Cells resting_;
    std::unique_ptr<Stepper> inner_;
    Rect board_;
    Integer valid_until_;
};

} // namespace

double margin_board_area(const Rect& bounds) {
    const Rect board = board_around(bounds);
    return board.width.to_double() * board.height.to_double();
}

std::unique_ptr<Stepper> make_margin_board(Cells cells, const Setup& setup) {
    return std::make_unique<MarginBoard>(std::move(cells), setup);
}

} // namespace vivace::detail
