#include "search/sat/watch.hpp"

#include <algorithm>
#include <cmath>

#include "core/system/team.hpp"

namespace vivace::detail::sat {

Watch::Watch(double time_limit, const ProgressCallback& progress, std::uint64_t memory,
             double spent)
    : time_limit_(time_limit), spent_(spent),
      work_(progress,
            {.total = std::llround(std::ceil(std::min(1e15, time_limit))), .memory = memory}) {
    if (std::isnan(time_limit) || time_limit < 0) {
        throw Error("the time limit must be 0 or more seconds");
    }
}

void Watch::race(int threads, const std::function<void(int, int)>& job) {
    const auto goes_on = [&](const Progress&) {
        return work_.goes_on(static_cast<std::int64_t>(seconds())) && !is_out_of_time();
    };
    Team team(threads);
    Work race(goes_on);
    race.attempt([&] {
        race.report(0);
        race.share(team, [&](int member) {
            job(member, team.size());
            race.stop();
        });
    });
    work_.throw_if_stopped();
}

double Watch::seconds() const {
    return spent_ +
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

} // namespace vivace::detail::sat
