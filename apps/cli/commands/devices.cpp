#include <fmt/core.h>

#include "commands/commands.hpp"
#include "core/system/memory.hpp"
#include "engine/gpu/device.hpp"
#include "frame/console.hpp"
#include "frame/json.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

using detail::gpu::DeviceInfo;

std::string device_as_json(const DeviceInfo& device, bool is_default) {
    return JsonObject()
        .integer("device", device.number)
        .text("name", device.name)
        .text("kind", to_string(device.kind))
        .text("driver", device.driver)
        .integer("compute_units", device.compute_units)
        .integer("memory", device.memory)
        .boolean("usable", device.obstacle.empty())
        .boolean("default", is_default)
        .to_string();
}

std::string device_in_words(const DeviceInfo& device, bool is_default) {
    const std::string remark = is_default                ? " (default)"
                               : device.obstacle.empty() ? ""
                                                         : " (unusable: " + device.obstacle + ')';
    return fmt::format(
        "{:<3}{}{}\n   {}, {}, {}, {}", device.number, printable(device.name), remark,
        to_string(device.kind), counted(device.compute_units, "compute unit"),
        detail::describe_bytes(static_cast<double>(device.memory)), printable(device.driver));
}

void list_devices(const Arguments& arguments) {
    const auto describe = arguments.has("--json") ? device_as_json : device_in_words;
    const detail::gpu::Devices& devices = detail::gpu::find_devices();
    const std::optional<int> chosen = default_device(devices);
    for (const auto& device : devices) {
        print_line(describe(device->info(), device->info().number == chosen));
    }
}

} // namespace

Command devices_command() {
    return {
        .name = "devices",
        .summary = "list the GPUs and other OpenCL devices",
        .description = "Lists the OpenCL devices that --engine gpu can run on, with the numbers "
                       "that --device takes. The default is the first GPU, or else the first "
                       "device. If there is none, it says what is missing and fails.",
        .groups = {{"Options", {json_option}}},
        .examples = {{"vivace devices", "what this machine has"},
                     {"vivace run big.pbm -n 1e6 --engine gpu --device 1 -o later.pbm",
                      "run on the second of them"}},
        .run = list_devices,
    };
}

} // namespace vivace::cli
