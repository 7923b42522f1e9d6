#include "engine/gpu/gpu.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "core/system/memory.hpp"
#include "engine/gpu/programs.hpp"
#include "engine/gpu/strips.hpp"

namespace vivace::detail {
namespace {

class GpuStepper final : public Stepper {
public:
    GpuStepper(Cells cells, const Setup& setup, const std::shared_ptr<gpu::Device>& device)
        : generation_(setup.generation), on_host_(std::move(cells)) {
        const Grid& grid = setup.grid;
        if (grid.width() > 0 && grid.height() > 0) {
            board_.emplace(gpu::vetted_programs(device, TwoStateRule(setup.rule)),
                           *on_host_->share_bitmap({0, 0, grid.width(), grid.height()}),
                           grid.topology() == Grid::Topology::torus ? Edges::wrap : Edges::dead,
                           generation_.bit(0));
        }
    }

    Engine engine() const override { return Engine::gpu; }
    Integer generation() const override { return generation_; }

    void advance_to(const Integer& target, Work& work) override {
        if (!board_) {
            generation_ = target;
        }
        const Integer most_at_once = std::numeric_limits<std::int64_t>::max();
        while (generation_ < target) {
            on_host_.reset();
            survey_.reset();
            board_->advance(std::min(target - generation_, most_at_once).to_int64(),
                            [&](std::int64_t done) {
                                generation_ += done;
                                work.report(generation_);
                            });
        }
    }

    Cells cells() override {
        if (!on_host_) {
            on_host_ = Cells(board_->download());
        }
        return *on_host_;
    }

    Integer population() override {
        return on_host_ ? on_host_->population() : survey().population;
    }
    std::optional<Rect> bounds() override {
        return on_host_ ? on_host_->bounds() : survey().bounds;
    }

private:
    const gpu::DeviceBoard::Survey& survey() {
        if (!survey_) {
            survey_ = board_->survey();
        }
        return *survey_;
    }

    Integer generation_;
    /// The present cells, if they have come back since the board last advanced.
    std::optional<Cells> on_host_;
    std::optional<gpu::DeviceBoard::Survey> survey_;
    /// None for a board with no cells.
    std::optional<gpu::DeviceBoard> board_;
};

void check_gpu_memory(const Setup& setup, const gpu::DeviceInfo& device) {
    const std::int64_t width = setup.grid.width();
    const std::int64_t height = setup.grid.height();
    if (width == 0 || height == 0) {
        return;
    }
    // The last limit keeps the counts of tiles and work-groups within 32 bits.
    constexpr std::uint64_t largest_indexed = std::uint64_t{1} << 39U;
    const auto room =
        static_cast<double>(std::min({device.largest_buffer, device.memory / 2, largest_indexed}));
    const auto buffer = static_cast<double>(gpu::buffer_bytes(width, height));
    if (buffer > room) {
        refuse_out_of_memory(fmt::format("two buffers of {} on {}, which has room for two of {}",
                                         describe_bytes(buffer), title_of(device),
                                         describe_bytes(room)),
                             "use a larger device, or the dense engine");
    }
    const double on_host =
        Bitmap::bytes_needed(width, height) + (device.shares_host_memory ? 2 * buffer : 0);
    check_memory(fmt::format("the part of a {}x{} board that stays in main memory", width, height),
                 on_host, setup.memory, "use the auto engine");
}

} // namespace

std::unique_ptr<Stepper> make_gpu_stepper(Cells cells, const Setup& setup,
                                          const gpu::Devices& devices) {
    const auto device =
        choose_device(devices.empty() ? gpu::find_devices() : devices, setup.device);
    check_gpu_memory(setup, device->info());
    return std::make_unique<GpuStepper>(std::move(cells), setup, device);
}

} // namespace vivace::detail
