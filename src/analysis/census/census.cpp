#include "analysis/census/census.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <limits>
#include <mutex>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "analysis/census/counter.hpp"
#include "analysis/soup/soup_source.hpp"
#include "core/rule/two_state.hpp"
#include "core/system/machine.hpp"
#include "core/system/team.hpp"
#include "core/text/advice.hpp"
#include "core/work.hpp"

namespace vivace::detail {
namespace {

using CensusClock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Hands soups out in batches, and adds the batches up in order. So whenever threads stop, even in
/// mid-soup, the sum covers the first soups without a gap.
class Batches {
public:
    struct Batch {
        std::uint64_t first = 0;
        std::uint64_t size = 0;
        /// As for `count_soups`.
        std::int64_t longest_from = 0;
    };

    Batches(std::uint64_t soups, const CensusOptions& options, std::int64_t longest_from,
            int threads)
        : soups_(soups), options_(options), longest_from_(longest_from), threads_(threads),
          sum_(empty_census(options.samples, options.longest)) {}

    /// Empty once there are none left, or after a stop.
    Batch take(std::uint64_t wanted) {
        const std::scoped_lock lock(mutex_);
        const std::uint64_t left = stopped_ ? 0 : soups_ - taken_;
        const std::uint64_t size = std::min(wanted, (left + threads_ - 1) / threads_);
        taken_ += size;
        return {options_.first + taken_ - size, size,
                std::max(longest_from_, entry_to_longest(sum_))};
    }

    void add(const Batch& batch, Census tally) {
        const std::scoped_lock lock(mutex_);
        early_.emplace(batch.first - options_.first, std::move(tally));
        while (!early_.empty() && early_.begin()->first == sum_.soups) {
            add_census(sum_, early_.begin()->second);
            early_.erase(early_.begin());
        }
    }

    /// For the caller's thread. After a stop, the batches that are under way have a moment to
    /// finish.
    bool goes_on() {
        const CensusClock::time_point now = CensusClock::now();
        if (!options_.progress || now < next_report_) {
            return true;
        }
        if (stopped_) {
            return false;
        }
        stopped_ = !options_.progress({counted(), soups_});
        next_report_ = now + (stopped_ ? 300ms : 50ms);
        return true;
    }

    Census take_sum() { return std::move(sum_); }

private:
    std::uint64_t counted() {
        const std::scoped_lock lock(mutex_);
        return sum_.soups;
    }

    std::uint64_t soups_;
    const CensusOptions& options_;
    std::int64_t longest_from_;
    std::uint64_t threads_;
    std::atomic<bool> stopped_ = false;
    CensusClock::time_point next_report_;

    std::mutex mutex_;
    std::uint64_t taken_ = 0;
    Census sum_;
    /// Finished batches that wait for an earlier one.
    std::map<std::uint64_t, Census> early_;
};

void count_batches(Batches& batches, const CensusOptions& options) {
    constexpr std::uint64_t largest_batch = 1024;
    constexpr std::size_t most_remembered = 200'000;
    std::optional<Counter> counter;
    std::uint64_t wanted = 1;
    for (auto batch = batches.take(wanted); batch.size > 0; batch = batches.take(wanted)) {
        if (!counter || counter->shapes_remembered() > most_remembered) {
            counter.emplace(options);
        }
        const CensusClock::time_point begun = CensusClock::now();
        batches.add(batch, counter->count(batch.first, batch.size, batch.longest_from));
        wanted = CensusClock::now() - begun < 25ms ? std::min(2 * wanted, largest_batch)
                                                   : (wanted + 1) / 2;
        check_limits();
    }
}

} // namespace

void check_census(std::uint64_t soups, const CensusOptions& options) {
    // This also catches a negative count that was converted on its way in.
    constexpr std::uint64_t most_soups = std::numeric_limits<std::int64_t>::max();
    if (soups > most_soups || options.first > most_soups - soups) {
        throw Error("soups are numbered from 0 to 2^63 - 2; ask for fewer, or use another seed");
    }
    if (options.samples < 1 || options.samples > longest_census_list) {
        throw Error(
            fmt::format("the `samples` option: {} is not from 1 to 10,000", options.samples));
    }
    if (options.longest < 0 || options.longest > longest_census_list) {
        throw Error(
            fmt::format("the `longest` option: {} is not from 0 to 10,000", options.longest));
    }
    constexpr RuleNeeds needs{.in_words = "Life-like and Generations rules",
                              .forms = forms::bits | forms::generations,
                              .longest_time_period = 2,
                              .allows_live_background = true};
    if (!suits(options.rule, needs) || !is_spelled_by_counts(options.rule)) {
        throw Error(fmt::format("the census {}; identify such soups one by one",
                                why_unsuited(options.rule, needs)));
    }
    constexpr std::int64_t most_area = 1 << 20;
    check_soup(options.width, options.height, options_of_soup(options, 0));
    if (std::min(options.width, options.height) < 1 ||
        std::max(options.width, options.height) > most_area || soup_area(options) > most_area) {
        throw Error(fmt::format(
            "the `width` and `height` options: a census takes soups from 1x1 to the area of "
            "1024x1024, symmetric copies included, but not {}x{}{}",
            options.width, options.height,
            area_factor({options.symmetry, options.inflations}) > 1 ? " under this symmetry" : ""));
    }
}

Census count_soups(std::uint64_t soups, const CensusOptions& options, std::int64_t longest_from) {
    check_census(soups, options);
    const auto threads = static_cast<std::uint64_t>(resolve_threads(options.threads));
    Team team(static_cast<int>(std::clamp<std::uint64_t>(soups, 1, threads)));
    Batches batches(soups, options, longest_from, team.size());
    Work work([&](const Progress&) { return batches.goes_on(); });
    work.attempt([&] { work.share(team, [&](int) { count_batches(batches, options); }); });
    const Work naming = Work::unstoppable(); // The counts must be kept.
    Census result = batches.take_sum();
    rank_objects(result);
    name_objects(result, options.rule);
    return result;
}

} // namespace vivace::detail

vivace::Census vivace::census(std::uint64_t soups, const CensusOptions& options) try {
    return detail::count_soups(soups, options, 0);
} catch (const MemoryError&) {
    detail::rethrow_worded({}); // It has no option for the memory.
}
