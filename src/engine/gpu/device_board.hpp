/// A board in a device's memory, and the launches that advance it.
///
/// A pass reads one buffer and writes the other, tile by tile. Launches go out in batches, sized
/// from the time of the last to take about 20 ms, so a large board's pass spans many launches and a
/// small board's batch holds many passes. That keeps a display's watchdog calm, and Ctrl-C prompt.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include <vivace/geometry.hpp>
#include <vivace/grid.hpp>

#include "engine/gpu/device.hpp"
#include "pattern/packed/bitmap.hpp"

namespace vivace::detail::gpu {

/// All that a board needs to run one rule on one device.
struct Programs {
    std::shared_ptr<Device> device;
    Program convert{};
    Program advance{};
    /// The rows that each work-item of `advance` holds.
    int item_rows = 0;
};

class DeviceBoard {
public:
    /// `cells` is not empty, and the caller has checked that it fits the device.
    DeviceBoard(Programs programs, const Bitmap& cells, Edges edges, bool odd_generation);

    /// Calls `add` after every batch, with the generations that the batch has added, which may be
    /// none. If that throws, the board is whole.
    void advance(std::int64_t generations, const std::function<void(std::int64_t)>& add);

    Bitmap download();

    struct Survey {
        std::uint64_t population = 0;
        std::optional<Rect> bounds;
    };
    /// Counts the cells on the device.
    Survey survey();

private:
    /// What is left of a call to `advance`.
    struct Remainder {
        std::int64_t generations = 0;
        std::int32_t next_tile = 0;
    };

    /// Queues the next batch, and returns its work.
    std::int64_t queue_batch(Remainder& remainder);
    /// Queues `items` work-items of a kernel of convert.cl, in short launches.
    void convert(const char* kernel, std::int64_t items,
                 std::vector<KernelArgument> arguments) const;

    Programs programs_;
    std::int32_t width_;
    std::int32_t height_;
    std::int32_t strips_;
    std::int32_t tiles_;
    bool wraps_;
    bool odd_generation_;
    Buffer current_;
    /// The next generation during a pass, the bitmap during a transfer, and a survey's totals.
    Buffer spare_;
    /// The work of a batch, in units of one tile for one generation.
    std::int64_t budget_;
};

} // namespace vivace::detail::gpu
