#include "analysis/objects/shape_rule.hpp"

#include <span>

#include "core/rule/two_state.hpp"
#include "core/work.hpp"
#include "kernel/states/cell_kernel.hpp"

namespace vivace::detail {
namespace {

constexpr RuleNeeds needs_of_shapes{
    .in_words = "rules on squares or hexagons whose empty space stays empty",
    .forms = forms::bits | forms::bytes,
    .longest_time_period = 2,
    .allows_live_background = true};

/// Adds to `successor` what becomes of `area`. `cells` are all those that it can see.
void step_patch(const CellKernel& kernel, std::span<const ShapeCell> cells, const Box& area,
                bool odd_generation, Shape& successor) {
    struct alignas(64) Line {
        std::uint8_t bytes[64];
    };
    const auto width = static_cast<int>(area.width());
    const auto height = static_cast<int>(area.height());
    const Point corner{area.left - kernel.reach_x(), area.top - kernel.reach_y()};
    const std::ptrdiff_t stride = width + (2 * kernel.reach_x()) + cell_row_slack;
    std::vector<std::uint8_t> in(stride * (height + (2 * kernel.reach_y())));
    std::vector<std::uint8_t> out(stride * height);
    std::vector<Line> scratch((kernel.scratch_bytes(width, height) / sizeof(Line)) + 1);

    for (const ShapeCell& cell : cells) {
        in[((cell.y - corner.y) * stride) + cell.x - corner.x] = cell.state;
    }
    kernel.step({.in = &in[(kernel.reach_y() * stride) + kernel.reach_x()],
                 .in_stride = stride,
                 .out = out.data(),
                 .out_stride = stride,
                 .width = width,
                 .height = height,
                 .odd_generation = odd_generation},
                scratch.data());
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            if (const std::uint8_t state = out[(y * stride) + x]; state != 0) {
                successor.emplace_back(area.left + x, area.top + y, state);
            }
        }
    }
}

/// The successor under a rule that is not Life-like. The cells are spelled out in bytes, in patches
/// that follow them.
Shape next_states(const CellKernel& kernel, const Shape& shape, bool odd_generation) {
    const std::int64_t reach_x = kernel.reach_x();
    const std::int64_t reach_y = kernel.reach_y();
    const std::int64_t band_height = 32 + (4 * reach_y);

    Shape successor;
    auto first = shape.begin(); // Of the cells that the rows from `top` on can see.
    for (std::int64_t top = std::numeric_limits<std::int64_t>::min(); first != shape.end();) {
        check_limits();
        top = std::max(top, first->y - reach_y);
        const std::int64_t bottom = std::min(top + band_height - 1, shape.back().y + reach_y);
        Shape band(first, std::find_if(first, shape.end(),
                                       [&](Point cell) { return cell.y > bottom + reach_y; }));
        std::ranges::sort(band, {}, &ShapeCell::x);
        for (auto left = band.begin(); left != band.end();) {
            auto right = std::adjacent_find(
                left, band.end(), [&](Point a, Point b) { return b.x - a.x > 2 * reach_x; });
            right = right == band.end() ? right : right + 1;
            const Box area{left->x - reach_x, top, (right - 1)->x + reach_x + 1, bottom + 1};
            step_patch(kernel, {left, right}, area, odd_generation, successor);
            left = right;
        }
        top = bottom + 1;
        first =
            std::find_if(first, shape.end(), [&](Point cell) { return cell.y >= top - reach_y; });
    }
    put_in_order(successor);
    return successor;
}

} // namespace

ShapeRule::ShapeRule(const Rule& rule, bool starts_odd)
    : rule_(rule), background_period_(traits_of(rule).time_period),
      first_generation_(starts_odd ? background_period_ - 1 : 0),
      reach_(interaction_reach * rule.range()), has_hexagons_(is_hexagonal(rule)),
      turns_(turns_of_cells(rule)) {
    require(rule, needs_of_shapes, "telling objects apart");
    if (!TwoStateRule::takes(rule)) {
        kernel_ = std::make_shared<CellKernel>(rule);
        return;
    }
    transitions_ = {TwoStateRule(rule).transition(false), TwoStateRule(rule).transition(true)};
    std::erase_if(turns_, [&](Isometry turn) { return !is_symmetric(rule, turn); });
}

Shape ShapeRule::next(const Shape& shape, std::int64_t generation) const {
    check_limits();
    if (kernel_) {
        return next_states(*kernel_, shape, (first_generation_ + generation) % 2 != 0);
    }
    const Transition& table = transition(generation);
    Shape successor;
    successor.reserve(shape.size() + 8);
    for_each_neighbourhood(shape, [&](Point cell, unsigned neighbourhood) {
        if (table[neighbourhood]) {
            successor.emplace_back(cell.x, cell.y);
            check_limits_at(successor.size());
        }
    });
    return successor;
}

Shape ShapeRule::advanced(Shape shape, std::int64_t generations) const {
    for (std::int64_t generation = 0; generation < generations; ++generation) {
        shape = next(shape, generation);
    }
    return shape;
}

} // namespace vivace::detail
