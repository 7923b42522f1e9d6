#include "engine/gpu/device.hpp"

#include <array>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"

namespace vivace::detail::gpu {

std::optional<int> default_device(const Devices& devices) {
    std::optional<int> first_usable;
    for (const auto& device : devices) {
        const DeviceInfo& info = device->info();
        if (info.obstacle.empty()) {
            if (info.kind == DeviceInfo::Kind::gpu) {
                return info.number;
            }
            first_usable = first_usable.value_or(info.number);
        }
    }
    return first_usable;
}

std::shared_ptr<Device> choose_device(const Devices& devices, std::optional<int> number) {
    const int chosen = number.value_or(default_device(devices).value_or(0));
    if (chosen < 0 || std::cmp_greater_equal(chosen, devices.size())) {
        std::string listed;
        for (std::size_t i = 0; i < devices.size(); ++i) {
            listed +=
                fmt::format("{}{} ({})", i == 0 ? "; use " : ", or ", i, devices[i]->info().name);
        }
        throw Error(fmt::format("there is no device {}: this machine has {}, numbered from 0{}",
                                chosen, devices.size(), listed));
    }
    const std::shared_ptr<Device>& device = devices[chosen];
    if (const DeviceInfo& info = device->info(); !info.obstacle.empty()) {
        throw Error(fmt::format("{} cannot be used: {}; use another device, or the dense engine",
                                title_of(info), info.obstacle));
    }
    return device;
}

std::optional<std::string> note_on_device(std::optional<int> number) {
    const DeviceInfo& info = choose_device(find_devices(), number)->info();
    if (info.kind != DeviceInfo::Kind::cpu) {
        return std::nullopt;
    }
    return fmt::format("the gpu engine is running on a CPU, {}; the dense engine is faster there",
                       title_of(info));
}

std::string title_of(const DeviceInfo& device) {
    return fmt::format("device {} ({})", device.number, printable(device.name));
}

std::string_view to_string(DeviceInfo::Kind kind) {
    constexpr std::array names = {"gpu", "cpu", "other"};
    return names.at(static_cast<std::size_t>(kind));
}

} // namespace vivace::detail::gpu
