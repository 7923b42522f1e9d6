// The gpu engine against each device's own gate limit: 32 cells x three-input gates a second / 8.
// Life takes eight such gates on NVIDIA, and about twice as many plainer ones elsewhere.
#include <array>

#include <fmt/core.h>

#include <vivace/vivace.hpp>

#include "engine/gpu/device.hpp"
#include "engine/recurrence/cycle_finder.hpp"
#include "support/race.hpp"

namespace {

using namespace vivace;
using detail::gpu::Device;
using detail::gpu::DeviceInfo;

/// Nothing but selections, each of which is one instruction on NVIDIA, on AMD and with AVX-512.
constexpr const char* gate_kernel = R"(
kernel void gates(global uint16* state, int rounds) {
    state += 4 * get_global_id(0);
    uint16 a = state[0], b = state[1], c = state[2], d = state[3];
    for (int round = 0; round < rounds; round += 2) {
        a = bitselect(b, c, a); b = bitselect(c, d, b); c = bitselect(d, a, c); d = bitselect(a, b, d);
        a = bitselect(b, c, a); b = bitselect(c, d, b); c = bitselect(d, a, c); d = bitselect(a, b, d);
    }
    state[0] = a; state[1] = b; state[2] = c; state[3] = d;
})";

class GateLoop {
public:
    explicit GateLoop(Device& device)
        : device_(&device), groups_(std::int64_t{32} * device.info().compute_units),
          words_(groups_ * detail::gpu::group_size * item_words),
          program_(device.compile(gate_kernel)),
          state_(device.allocate(words_.size() * sizeof words_[0])) {
        for (std::size_t i = 0; i < words_.size(); ++i) {
            words_[i] = static_cast<std::uint32_t>(detail::mix_bits(i));
        }
        device.write(state_, std::as_bytes(std::span(words_)));
        run();
        check_first_run();
    }

    void run() {
        device_->launch(program_, "gates", groups_, {state_, rounds});
        device_->finish();
    }

    /// The cell updates that the gates of one run would make.
    double updates() const { return static_cast<double>(words_.size()) * rounds * 32 / 8; }

private:
    static constexpr int item_words = 64;
    static constexpr std::int32_t rounds = 10'000;

    void check_first_run() {
        std::array<std::uint32_t, 4> lane = {words_[0], words_[16], words_[32], words_[48]};
        for (std::size_t i = 0; i < lane.size() * rounds; ++i) {
            std::uint32_t& word = lane[i % 4];
            word = (lane[(i + 1) % 4] & ~word) | (lane[(i + 2) % 4] & word);
        }
        device_->read(state_, std::as_writable_bytes(std::span(words_)));
        bench::require(lane == std::array{words_[0], words_[16], words_[32], words_[48]},
                       "the gate loop");
    }

    Device* device_;
    std::int64_t groups_;
    std::vector<std::uint32_t> words_;
    detail::gpu::Program program_;
    detail::gpu::Buffer state_;
};

void measure(GateLoop& gates, const DeviceInfo& device, const Rule& rule, Edges edges) {
    // A large GPU needs a large board to fill it. The dense engine checks every result, and its
    // time limits the generations.
    const bool is_gpu = device.kind == DeviceInfo::Kind::gpu;
    const bool is_large = is_gpu && device.largest_buffer >= 1U << 30U;
    const std::int64_t side = is_large ? 32768 : 4096;
    const int generations = rule == Rule() && is_gpu ? 1024 : 64;
    constexpr int rounds = 3;

    const Pattern board = soup(side, side, {.seed = "gpu", .rule = rule, .edges = edges});
    Universe on_device(board, {.engine = Engine::gpu, .device = device.number});
    const std::vector<double> seconds =
        bench::race({[&] { gates.run(); }, [&] { on_device.advance(generations); }}, rounds);

    Universe on_cpu(board, {.engine = Engine::dense});
    on_cpu.advance(on_device.generation());
    bench::require(on_device.snapshot() == on_cpu.snapshot(), "the gpu engine");

    const double limit = gates.updates() / seconds[0];
    const double rate = static_cast<double>(side * side) * generations / seconds[1];
    constexpr double target = 0.5;
    fmt::print("  {:<13} {}x{} {}  {:9.1f}e9 cell updates/s, gate limit {:9.1f}e9: {}\n",
               rule.to_string(), side, side, edges == Edges::wrap ? "wrap" : "dead", rate / 1e9,
               limit / 1e9,
               is_gpu && rule == Rule() ? bench::against_target(rate / limit, target)
                                        : fmt::format("{:.2f}x", rate / limit));
}

void measure(Device& device) {
    const DeviceInfo& info = device.info();
    fmt::print("{}{}\n", title_of(info),
               info.kind == DeviceInfo::Kind::gpu ? "" : ": not a GPU, so no target applies");
    GateLoop gates(device);
    measure(gates, info, Rule(), Edges::dead);
    measure(gates, info, Rule(), Edges::wrap);
    measure(gates, info, "B3678/S34678", Edges::wrap);
    measure(gates, info, "B2-a3/S12-k4", Edges::wrap);
}

} // namespace

int main() {
    detail::gpu::Devices devices;
    try {
        devices = detail::gpu::find_devices();
    } catch (const Error& error) {
        fmt::print("not measured: {}\n", error.what());
    }
    for (const auto& device : devices) {
        if (device->info().obstacle.empty()) {
            measure(*device);
        }
    }
}
