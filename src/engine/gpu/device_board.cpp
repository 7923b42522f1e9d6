#include "engine/gpu/device_board.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "engine/gpu/strips.hpp"

namespace vivace::detail::gpu {
namespace {

/// Loading and storing a tile cost about as much as this many generations.
constexpr int transfer_work = 4;

/// One whole pass over a tile for each compute unit.
std::int64_t least_budget(const Device& device) {
    return std::int64_t{device.info().compute_units} * (halo + transfer_work);
}

} // namespace

DeviceBoard::DeviceBoard(Programs programs, const Bitmap& cells, Edges edges, bool odd_generation)
    : programs_(std::move(programs)), width_(static_cast<std::int32_t>(cells.width())),
      height_(static_cast<std::int32_t>(cells.height())),
      strips_(static_cast<std::int32_t>(parts_of(width_, strip_width))),
      tiles_(
          static_cast<std::int32_t>(strips_ * parts_of(height_, tile_height(programs_.item_rows)))),
      wraps_(edges == Edges::wrap), odd_generation_(odd_generation),
      current_(programs_.device->allocate(buffer_bytes(width_, height_))),
      spare_(programs_.device->allocate(buffer_bytes(width_, height_))),
      budget_(least_budget(*programs_.device)) {
    programs_.device->write(spare_, std::as_bytes(cells.words()));
    convert("pack", std::int64_t{strips_} * height_, {spare_, current_, width_, height_, strips_});
    programs_.device->finish();
}

void DeviceBoard::advance(std::int64_t generations, const std::function<void(std::int64_t)>& add) {
    constexpr std::chrono::duration<double> batch_time = std::chrono::milliseconds(20);
    constexpr double fastest_growth = 4;
    Remainder remainder{.generations = generations};
    while (remainder.generations > 0) {
        const std::int64_t left_before = remainder.generations;
        const auto begun = std::chrono::steady_clock::now();
        const std::int64_t work = queue_batch(remainder);
        programs_.device->finish();
        if (work >= budget_) {
            const double growth =
                std::min(fastest_growth, batch_time / (std::chrono::steady_clock::now() - begun));
            budget_ = std::max(least_budget(*programs_.device),
                               static_cast<std::int64_t>(static_cast<double>(work) * growth));
        }
        // A pass that is left half done has written only to the spare buffer.
        add(left_before - remainder.generations);
    }
}

std::int64_t DeviceBoard::queue_batch(Remainder& remainder) {
    std::int64_t work = 0;
    while (remainder.generations > 0 && work < budget_) {
        if (wraps_ && remainder.next_tile == 0) {
            convert("join_sides", height_, {current_, width_, height_});
        }
        const auto depth =
            static_cast<std::int32_t>(std::min<std::int64_t>(remainder.generations, halo));
        const int tile_work = depth + transfer_work;
        const auto count = static_cast<std::int32_t>(std::min<std::int64_t>(
            tiles_ - remainder.next_tile, parts_of(budget_ - work, tile_work)));
        programs_.device->launch(programs_.advance, "advance", count,
                                 {current_, spare_, width_, height_, strips_, wraps_ ? 1 : 0,
                                  remainder.next_tile, odd_generation_ ? 1 : 0, depth});
        work += std::int64_t{count} * tile_work;
        remainder.next_tile += count;
        if (remainder.next_tile == tiles_) {
            std::swap(current_, spare_);
            odd_generation_ = odd_generation_ != (depth % 2 != 0);
            remainder = {.generations = remainder.generations - depth};
        }
    }
    return work;
}

void DeviceBoard::convert(const char* kernel, std::int64_t items,
                          std::vector<KernelArgument> arguments) const {
    constexpr std::int64_t most_groups = 8192;
    const std::int64_t groups = parts_of(items, group_size);
    arguments.emplace_back();
    for (std::int64_t first = 0; first < groups; first += most_groups) {
        arguments.back() = static_cast<std::int32_t>(first);
        programs_.device->launch(programs_.convert, kernel, std::min(groups - first, most_groups),
                                 arguments);
    }
}

DeviceBoard::Survey DeviceBoard::survey() {
    std::array<std::uint32_t, 6> totals = {0, 0, ~0U, ~0U, ~0U, ~0U};
    programs_.device->write(spare_, std::as_bytes(std::span(totals)));
    convert("survey", strips_ * parts_of(height_, survey_rows),
            {current_, spare_, width_, height_, strips_});
    programs_.device->read(spare_, std::as_writable_bytes(std::span(totals)));
    const auto [low, high, left, top, right, bottom] = totals;
    const std::uint64_t population = (std::uint64_t{high} << 32U) | low;
    if (population == 0) {
        return {};
    }
    return {population, Rect{left, top, ~right - left + 1, ~bottom - top + 1}};
}

Bitmap DeviceBoard::download() {
    Bitmap cells(width_, height_);
    const auto half_words = static_cast<std::int64_t>(2 * cells.words().size());
    convert("unpack", half_words, {current_, spare_, width_, height_});
    programs_.device->read(spare_, std::as_writable_bytes(cells.words()));
    return cells;
}

} // namespace vivace::detail::gpu
