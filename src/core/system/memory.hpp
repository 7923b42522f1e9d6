/// The two ways of running out of memory, each in one wording. `what` is the subject of a
/// sentence, such as `a 90x90 board`; `other_fix` is what else would help, such as `crop it`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vivace::detail {

/// A size for messages, such as `512 MiB`.
std::string describe_bytes(double bytes);

/// Throws `MemoryError`, for a job that goes beyond its `limit`.
[[noreturn]] void refuse_over_limit(std::string_view what, std::optional<double> needed,
                                    std::uint64_t limit, std::string_view other_fix = {});
/// Calls `refuse_over_limit` if `needed` is more than `limit`.
void check_memory(std::string_view what, double needed, std::uint64_t limit,
                  std::string_view other_fix = {});

/// Throws `MemoryError`, where the system or a device has no more to give, whatever the limit.
[[noreturn]] void refuse_out_of_memory(std::string_view what, std::string_view fix);
/// Calls `refuse_out_of_memory` if `needed` is more than this process may use.
void check_machine_holds(std::string_view what, double needed, std::string_view fix);

/// What a front end says on `std::bad_alloc`.
constexpr std::string_view allocation_failed =
    "out of memory: the system refused more; free some, or lower the `memory` option";

} // namespace vivace::detail
