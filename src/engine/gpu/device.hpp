/// An OpenCL device, reduced to what the engine needs. Only opencl.cpp knows OpenCL itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace vivace::detail::gpu {

struct DeviceInfo {
    enum class Kind : std::uint8_t { gpu, cpu, other };

    int number = 0;
    std::string name{};
    std::string driver{};
    Kind kind = Kind::other;
    int compute_units = 1;
    /// In bytes: all of it, and the most that one buffer may have.
    std::uint64_t memory = 0;
    std::uint64_t largest_buffer = 0;
    bool shares_host_memory = false;
    /// Whether any function of three words is one instruction, as on NVIDIA.
    bool has_three_input_logic = false;
    /// Why the engine cannot use it; empty if it can.
    std::string obstacle{};
};

/// The work-items of every work-group.
constexpr int group_size = 128;

/// These two are shared handles, which mean something only to the device that gave them.
struct Buffer {
    std::shared_ptr<void> handle;
};
struct Program {
    std::shared_ptr<void> handle;
};

using KernelArgument = std::variant<std::int32_t, Buffer>;

/// Work is done in the order given. Any thread may call. Failures throw `Error` or `MemoryError`.
class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    virtual const DeviceInfo& info() const = 0;
    virtual Program compile(const std::string& source) = 0;
    /// Zeroed. `bytes` is a multiple of 4.
    virtual Buffer allocate(std::size_t bytes) = 0;
    /// These two wait for the transfer.
    virtual void write(const Buffer& buffer, std::span<const std::byte> bytes) = 0;
    virtual void read(const Buffer& buffer, std::span<std::byte> bytes) = 0;
    /// Queues `groups` work-groups, and does not wait.
    virtual void launch(const Program& program, const std::string& kernel, std::int64_t groups,
                        const std::vector<KernelArgument>& arguments) = 0;
    virtual void finish() = 0;
};

using Devices = std::vector<std::shared_ptr<Device>>;

/// This machine's devices, in the order of their numbers. If there is none it throws `Error`, which
/// says whether the build, the library, a driver or the hardware is missing.
const Devices& find_devices();

/// The first usable GPU, or else the first usable device; nothing if none is usable.
std::optional<int> default_device(const Devices& devices);

/// Device `number`, or the default. Throws `Error` unless it exists and is usable.
std::shared_ptr<Device> choose_device(const Devices& devices, std::optional<int> number);

/// For a front end to pass on, if the device that `choose_device` gives is a CPU.
std::optional<std::string> note_on_device(std::optional<int> number);

/// For messages: `device 0 (NVIDIA H100)`.
std::string title_of(const DeviceInfo& device);

std::string_view to_string(DeviceInfo::Kind kind);

} // namespace vivace::detail::gpu
