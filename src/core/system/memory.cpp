#include "core/system/memory.hpp"

#include <array>
#include <cmath>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/machine.hpp"

namespace vivace::detail {

std::string describe_bytes(double bytes) {
    constexpr std::array units = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) {
        bytes /= 1024;
    }
    return fmt::format("{:.{}g} {}", bytes, bytes < 999.5 ? 3 : 4, units[unit]);
}

void refuse_over_limit(std::string_view what, std::optional<double> needed, std::uint64_t limit,
                       std::string_view other_fix) {
    const std::string allowed = describe_bytes(static_cast<double>(limit));
    const std::string wanted = needed && std::isfinite(*needed) ? describe_bytes(*needed) : allowed;
    throw MemoryError(fmt::format(
        "{} needs {}, but the memory limit is {}; raise the `memory` option{}{}", what,
        wanted == allowed ? "more" : wanted, allowed, other_fix.empty() ? "" : ", or ", other_fix));
}

void check_memory(std::string_view what, double needed, std::uint64_t limit,
                  std::string_view other_fix) {
    if (needed > static_cast<double>(limit)) {
        refuse_over_limit(what, needed, limit, other_fix);
    }
}

void refuse_out_of_memory(std::string_view what, std::string_view fix) {
    throw MemoryError(fmt::format("there is not enough memory for {}; {}", what, fix));
}

void check_machine_holds(std::string_view what, double needed, std::string_view fix) {
    constexpr double not_worth_asking = 1 << 24;
    if (needed > not_worth_asking && needed > static_cast<double>(resolve_memory(0))) {
        refuse_out_of_memory(what, fix);
    }
}

} // namespace vivace::detail
