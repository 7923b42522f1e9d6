#pragma once

#include <functional>
#include <memory>

namespace vivace::detail {

/// A fixed set of threads that run one job at a time, the caller among them.
///
/// Between jobs they spin briefly and then sleep, so that jobs of a few microseconds pay off.
class Team {
public:
    /// May come out smaller than `size`, if the system refuses more threads.
    explicit Team(int size);
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    int size() const;

    /// Calls `job(member)` for every member from 0, which is the caller, and waits for them all.
    /// Then rethrows the first exception, if any. They all work for the caller's current `Work`,
    /// whose callback is still asked while the caller waits.
    void run(const std::function<void(int member)>& job);

private:
    struct Shared;
    std::unique_ptr<Shared> shared_;
};

} // namespace vivace::detail
