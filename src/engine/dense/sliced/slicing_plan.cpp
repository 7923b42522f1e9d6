#include "engine/dense/sliced/slicing_plan.hpp"

#include <algorithm>
#include <cmath>

#include "kernel/simd.hpp"

namespace vivace::detail {
namespace {

constexpr double kibibyte = 1024;
constexpr double mebibyte = 1024 * kibibyte;
constexpr double longest_line = 6 * kibibyte;
constexpr double longest_pass = 4e10; // A pass cannot be interrupted; this is about 0.2 s.

/// Whether a line is too long even with all its lanes side by side.
bool is_very_wide(const BoardShape& shape) {
    return static_cast<double>(shape.width) / 8 > longest_line;
}

/// Slabs are re-laid through a copy, so a large board gets many; but each costs its halos.
std::int64_t count_slabs(const BoardShape& shape, double bytes, int threads) {
    constexpr double usual_bytes = 8 * mebibyte;
    constexpr std::int64_t usual_rows = 1024;
    constexpr std::int64_t enough_to_bound_the_copy = 16;
    const auto by_bytes = static_cast<std::int64_t>(std::ceil(bytes / usual_bytes));
    const std::int64_t wanted =
        std::min(by_bytes, std::max(enough_to_bound_the_copy, shape.height / usual_rows));
    return std::min(shape.height, (wanted + threads - 1) / threads * threads);
}

/// Lanes stand one above the other while they can, since that makes the rim cheap; side by side
/// when lines would outgrow the cache, or bands would be too low.
std::int64_t count_lanes_across(std::int64_t width, std::int64_t slab_rows, std::int64_t lanes) {
    constexpr std::int64_t lowest_band = 8;
    std::int64_t across = 1;
    for (; across < lanes && width > 2 * across * word_bits; across *= 2) {
        const double line_bytes = static_cast<double>(width) / 8 * lanes / across;
        if (line_bytes < longest_line && slab_rows / (lanes / across) >= lowest_band) {
            break;
        }
    }
    return across;
}

/// A deeper pass visits memory, and makes threads meet, less often; but it computes more halo.
std::int64_t choose_depth(std::int64_t band_rows, double line_bytes, double work, int threads) {
    constexpr double deepest = 32;
    const double rows_per_halo_row = threads > 1 ? 32 : 48;
    constexpr double wavefront_bytes = 384 * kibibyte; // Well inside a second-level cache.
    const double depth = std::min({deepest, static_cast<double>(band_rows) / rows_per_halo_row,
                                   std::max(4.0, wavefront_bytes / (2 * line_bytes)),
                                   longest_pass * threads / work});
    return std::max<std::int64_t>(1, static_cast<std::int64_t>(depth));
}

/// At least `words` wide, with no short chunks.
LineLayout window_layout(std::int64_t words, std::int64_t lanes, std::int64_t across) {
    return LineLayout::of_board((words + across - 1) / across * across * word_bits, false, lanes,
                                across);
}

} // namespace

double work_per_generation(const BoardShape& shape, Circuit::Kind kind) {
    constexpr std::array<double, 3> cost_of_kind = {1, 3, 16};
    return Bitmap::bytes_needed(shape.width, shape.height) * 8 *
           cost_of_kind.at(static_cast<std::size_t>(kind));
}

int useful_threads(const BoardShape& shape, Circuit::Kind kind, int threads) {
    constexpr double least_work = 1 << 20; // Some microseconds; a meeting of threads takes one.
    constexpr double fewest_rows = 64;
    const double parts = std::max(static_cast<double>(shape.height) / fewest_rows,
                                  static_cast<double>(shape.width) / 8 / longest_line);
    const double useful = std::min(work_per_generation(shape, kind) / least_work, parts);
    return static_cast<int>(std::clamp<double>(useful, 1, threads));
}

std::optional<SlicingPlan> plan_slicing(const BoardShape& shape, Circuit::Kind kind, int threads) {
    if (shape.width == 0 || shape.height == 0) {
        return std::nullopt;
    }
    const double bytes = Bitmap::bytes_needed(shape.width, shape.height);
    const std::int64_t lanes = words_per_vector(active_simd());
    SlicingPlan plan{.wraps_y = shape.wraps_y, .slabs = count_slabs(shape, bytes, threads)};
    const std::int64_t slab_rows = shape.height / plan.slabs;
    plan.layout = LineLayout::of_board(shape.width, shape.wraps_x, lanes,
                                       count_lanes_across(shape.width, slab_rows, lanes));
    const std::int64_t bands = plan.layout.bands();
    if (slab_rows < bands) {
        return std::nullopt;
    }
    const auto line_bytes = static_cast<double>(plan.layout.words() * sizeof(Word));
    plan.depth =
        choose_depth(slab_rows / bands, line_bytes, work_per_generation(shape, kind), threads);

    const auto slabs = static_cast<double>(plan.slabs);
    const double slab_bytes = Bitmap::bytes_needed(shape.width, slab_rows + 1);
    const double copy_allowance = std::max(16 * mebibyte, bytes / 16);
    plan.scratches = static_cast<int>(std::clamp<double>(copy_allowance / slab_bytes, 1, threads));
    const std::int64_t ring = (slab_rows / bands) + 2 + (2 * plan.depth);
    const double halos =
        4 * static_cast<double>(plan.depth) * line_bytes / static_cast<double>(bands);
    plan.extra_bytes =
        (slabs * ((static_cast<double>(ring) * (line_bytes + (2 * sizeof(Word*)))) + halos)) -
        bytes + (plan.scratches * (slab_bytes + line_bytes));
    return plan;
}

std::optional<PassPlan> plan_strips(const BoardShape& shape, Circuit::Kind kind, int threads) {
    // Each pass slices the whole board anew. The alternative is slower the longer its lines are,
    // and on a low board its spare lines take more memory than the cells.
    constexpr std::int64_t low_board = 32;
    constexpr std::int64_t width_beyond_first_cache = 1 << 18;
    const std::int64_t fewest_generations = shape.height <= low_board                 ? 1
                                            : shape.width >= width_beyond_first_cache ? 8
                                                                                      : 64;
    const double work = work_per_generation(shape, kind);
    const double generations = std::min<double>(strip_margin, longest_pass * threads / work);
    if (!is_very_wide(shape) || generations < static_cast<double>(fewest_generations)) {
        return std::nullopt;
    }
    // Two lanes side by side halve the margins' share; more, while the bands would be so low that
    // their halos cost much.
    constexpr std::int64_t lowest_band = 32;
    const std::int64_t lanes = words_per_vector(active_simd());
    std::int64_t across = std::min<std::int64_t>(2, lanes);
    while (across < lanes && shape.height * across / lanes < lowest_band) {
        across *= 2;
    }
    constexpr std::int64_t words_per_lane = 64;
    constexpr std::int64_t margin_words = 2 * strip_margin / word_bits;
    const auto words = static_cast<std::int64_t>(words_for(shape.width));
    const std::int64_t most_own = (across * words_per_lane) - margin_words;
    const std::int64_t strips = (words + most_own - 1) / most_own;
    if (strips < threads) {
        return std::nullopt;
    }
    PassPlan plan{.strips = (strips + threads - 1) / threads * threads,
                  .fewest_generations = fewest_generations,
                  .most_generations = static_cast<std::int64_t>(generations)};
    plan.layout = window_layout(Split(words, plan.strips).longest() + margin_words, lanes, across);
    const std::int64_t band_rows = shape.height / plan.layout.bands();
    const auto line_bytes = static_cast<double>(plan.layout.words() * sizeof(Word));
    plan.depth = choose_depth(band_rows, line_bytes, work / static_cast<double>(plan.strips), 1);

    const double window_bytes = Bitmap::bytes_needed(plan.layout.width, shape.height);
    plan.extra_bytes =
        (static_cast<double>(plan.strips) * window_bytes) -
        Bitmap::bytes_needed(shape.width, shape.height) +
        (threads * ((2 * window_bytes) + (static_cast<double>(2 * plan.depth + 3) * line_bytes)));
    return plan;
}

std::optional<PassPlan> plan_twisted(const Grid& grid, Circuit::Kind kind, int threads) {
    constexpr int most_threads = 3; // It uses one, and is about four times as fast as rows.
    constexpr std::int64_t fewest_generations = 8;
    constexpr double cells_per_ring_cell = 500; // That cost as much.
    const BoardShape shape = board_shape_of(grid);
    const auto ring = static_cast<double>(2 * (shape.width + shape.height + 2));
    const double work = work_per_generation(shape, kind) + (ring * cells_per_ring_cell);
    const auto generations = static_cast<std::int64_t>(std::min(longest_pass / 2 / work, 500.0));
    const std::int64_t lanes = words_per_vector(active_simd());
    const bool is_sphere = grid.topology() == Grid::Topology::sphere;
    const bool wraps_y = !is_sphere && !grid.mirrors_x() && grid.shift_x() == 0;
    const std::int64_t rows = shape.height + (wraps_y ? 0 : 2);
    const std::int64_t across = count_lanes_across(shape.width + 2, rows, lanes);
    if (threads > most_threads || generations < fewest_generations || rows < lanes / across) {
        return std::nullopt;
    }
    // With short chunks, few of a row's cells would share a link.
    const bool wraps_x = !is_sphere && !grid.mirrors_y() && grid.shift_y() == 0 &&
                         (shape.width < word_bits || shape.width % (across * word_bits) == 0);
    const LineLayout layout =
        wraps_x
            ? LineLayout::of_board(shape.width, true, lanes, across)
            : window_layout(static_cast<std::int64_t>(words_for(shape.width + 2)), lanes, across);
    constexpr double bytes_per_ring_cell = 160; // Its link, and a share of the slab's pointers.
    return PassPlan{.layout = layout,
                    .ring = {wraps_x ? 0 : 1, wraps_y ? 0 : 1},
                    .fewest_generations = fewest_generations,
                    .most_generations = generations,
                    .extra_bytes = (2 * Bitmap::bytes_needed(layout.width, rows + (2 * lanes))) +
                                   (ring * bytes_per_ring_cell)};
}

} // namespace vivace::detail
