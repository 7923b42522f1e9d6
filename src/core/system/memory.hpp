/// Keeping to the memory, and the wording of each refusal.
///
/// What grows as a job goes is charged where it is allocated, to the budget of the current `Work`.
/// What is known in advance, such as a board, is refused at once by `check_memory`. And a program
/// that has the process to itself watches its resident size, which catches what the parts add up
/// to.
///
/// `what` is the subject of a sentence, such as `a 90x90 board`; `other_fix` is what else would
/// help, such as `crop it`.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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

/// From now on the process's resident memory may grow by `limit` (0 for the default), plus the
/// margin that docs/long-runs.md allows.
void limit_process_memory(std::uint64_t limit);
/// Throws `MemoryError` if the process would pass that limit by touching `more` bytes for `what`.
void check_process_memory(std::string_view what, double more);
/// The same for what it has already, but only if it has had the time to come near the limit.
void watch_process_memory(std::chrono::steady_clock::time_point now);

/// What a job may hold, and what it does.
class Budget {
public:
    explicit Budget(std::uint64_t limit) : limit_(limit) {}

    /// That of the current `Work`. Null if there is none, and then only the machine sets a limit.
    static std::shared_ptr<Budget> current();
    /// For a block that grows from `before` to `after` bytes. Throws `MemoryError`, taking nothing.
    static void take(Budget* budget, std::uint64_t before, std::uint64_t after,
                     std::string_view what, std::string_view other_fix = {});
    static void give_back(Budget* budget, std::uint64_t bytes);

private:
    friend class Charge;

    std::uint64_t limit_;
    std::atomic<std::uint64_t> used_ = 0;
};

/// Holds some bytes of a budget, for a structure that knows its own size.
class Charge {
public:
    Charge() = default;
    Charge(Charge&& other) noexcept = default;
    Charge& operator=(Charge&& other) noexcept {
        std::swap(budget_, other.budget_);
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~Charge() { Budget::give_back(budget_.get(), bytes_); }

    /// Call it before growing to `bytes`. It is cheap, since it takes a little more than is asked.
    void cover(std::uint64_t bytes, std::string_view what, std::string_view other_fix = {}) {
        if (bytes > bytes_) {
            grow(bytes + (bytes / 32), what, other_fix);
        }
    }

private:
    void grow(std::uint64_t bytes, std::string_view what, std::string_view other_fix);

    std::shared_ptr<Budget> budget_;
    std::uint64_t bytes_ = 0;
};

/// An allocator that charges the budget which was current when it was made.
template <class T>
struct Charging {
    using value_type = T; // NOLINT(readability-identifier-naming): the standard's name

    Charging() = default;
    /// There is no moving, which would leave the source unable to give back what it has taken.
    Charging(const Charging&) = default;
    Charging& operator=(const Charging&) = default;
    template <class Other>
    explicit(false) Charging(const Charging<Other>& other) : budget(other.budget) {}
    bool operator==(const Charging&) const = default;

    T* allocate(std::size_t count) {
        Budget::take(budget.get(), 0, count * sizeof(std::array<T, 1>), "the pattern");
        return std::allocator<T>().allocate(count);
    }
    void deallocate(T* items, std::size_t count) {
        std::allocator<T>().deallocate(items, count);
        Budget::give_back(budget.get(), count * sizeof(std::array<T, 1>));
    }

    std::shared_ptr<Budget> budget = Budget::current();
};

/// For a list that may outgrow the memory.
template <class T>
using ChargedVector = std::vector<T, Charging<T>>;

/// What a front end says on `std::bad_alloc`.
constexpr std::string_view allocation_failed =
    "out of memory: the system refused more; free some, or lower the `memory` option";

} // namespace vivace::detail
