#include <vivace/census.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <limits>
#include <map>
#include <memory>

#include <vivace/error.hpp>

#include "analysis/census/soup_runner.hpp"
#include "analysis/objects/names.hpp"
#include "analysis/soup/soup_source.hpp"
#include "core/system/machine.hpp"
#include "core/system/team.hpp"

namespace vivace::detail {
namespace {

using CensusClock = std::chrono::steady_clock;

constexpr std::size_t most_unsettled_listed = 10;

/// One thread's counts. It takes soups in rising order.
class Counter {
public:
    explicit Counter(const CensusOptions& options) : options_(options) {}

    void count(std::uint64_t number) {
        if (!runner_) {
            runner_ = std::make_unique<SoupRunner>(options_.rule);
        }
        ++pending_.soups;
        if (runner_->run(catagolue_soup(options_.seed + std::to_string(number)))) {
            tally(number);
        } else if (pending_.unsettled++ < most_unsettled_listed) {
            pending_.unsettled_soups.push_back(number);
        }
        constexpr std::size_t most_remembered = 200'000;
        if (runner_->catalogue().size() > most_remembered) {
            flush();
        }
    }

    Census finish() {
        flush();
        return std::move(total_);
    }

private:
    void tally(std::uint64_t number) {
        pending_.objects.resize(runner_->catalogue().apgcodes().size());
        for (const Specimen* const specimen : runner_->ash()) {
            for (const std::size_t index : specimen->objects) {
                Census::Object& object = pending_.objects[index];
                if (object.count++ == 0) {
                    object.first_soup = number;
                }
            }
        }
    }

    /// Names what is pending, and drops the catalogue by whose indices it went.
    void flush() {
        for (std::size_t index = 0; index < pending_.objects.size(); ++index) {
            Census::Object& object = pending_.objects[index];
            object.apgcode = runner_->catalogue().apgcodes()[index];
            object.name = common_name(runner_->catalogue().shape_rule(), object.apgcode);
        }
        std::erase_if(pending_.objects, [](const auto& object) { return object.count == 0; });
        total_ += std::exchange(pending_, {});
        runner_.reset();
    }

    const CensusOptions& options_;
    std::unique_ptr<SoupRunner> runner_;
    Census pending_;
    Census total_;
};

/// Hands soups out in order. Whoever takes some finishes them, so a stop leaves no gap.
class Dispenser {
public:
    explicit Dispenser(std::uint64_t soups) : soups_(soups) {}

    /// From `first` up to `last`; none once they have run out.
    std::pair<std::uint64_t, std::uint64_t> take(std::uint64_t wanted) {
        std::uint64_t first = taken_.load();
        std::uint64_t last = 0;
        do {
            last = first + std::min(wanted, soups_ - first);
        } while (!taken_.compare_exchange_weak(first, last));
        return {first, last};
    }
    void stop() { taken_ = soups_; }

private:
    std::uint64_t soups_;
    std::atomic<std::uint64_t> taken_ = 0;
};

Census count_share(Dispenser& dispenser, std::uint64_t soups, const CensusOptions& options,
                   bool reports) {
    using namespace std::chrono_literals;
    constexpr std::uint64_t largest_helping = 32;

    Counter counter(options);
    CensusClock::time_point now = CensusClock::now();
    CensusClock::time_point next_report = now;
    for (std::uint64_t helping = 1;;) {
        const auto [first, last] = dispenser.take(helping);
        if (first == last) {
            return counter.finish();
        }
        for (std::uint64_t index = first; index < last; ++index) {
            counter.count(options.first + index);
        }
        // Quick soups come in helpings, to spare the shared counter; slow ones one by one.
        const CensusClock::time_point begun = std::exchange(now, CensusClock::now());
        helping = now - begun < 2ms ? std::min(2 * helping, largest_helping) : 1;
        if (reports && now >= next_report) {
            next_report = now + 50ms;
            if (!options.progress({last, soups})) {
                dispenser.stop();
            }
        }
    }
}

} // namespace
} // namespace vivace::detail

namespace vivace {

Census& Census::operator+=(const Census& other) {
    std::map<std::string, Object> merged;
    for (const Census* const side : {static_cast<const Census*>(this), &other}) {
        for (const Object& object : side->objects) {
            const auto [entry, is_new] = merged.emplace(object.apgcode, object);
            if (!is_new) {
                entry->second.count += object.count;
                entry->second.first_soup = std::min(entry->second.first_soup, object.first_soup);
            }
        }
    }
    objects.clear();
    for (auto& [apgcode, object] : merged) {
        objects.push_back(std::move(object));
    }
    std::ranges::stable_sort(objects, std::greater(), &Object::count);

    std::vector<std::uint64_t> numbers;
    std::ranges::set_union(unsettled_soups, other.unsettled_soups, std::back_inserter(numbers));
    numbers.resize(std::min(numbers.size(), detail::most_unsettled_listed));
    unsettled_soups = std::move(numbers);
    unsettled += other.unsettled;
    soups += other.soups;
    return *this;
}

Census census(std::uint64_t soups, const CensusOptions& options) {
    // This also catches a negative count that was converted on its way in.
    constexpr std::uint64_t most_soups = std::numeric_limits<std::int64_t>::max();
    if (soups > most_soups || options.first > most_soups - soups) {
        throw Error("soups are numbered from 0 to 2^63 - 2; ask for fewer, or use another seed");
    }
    const auto threads = static_cast<std::uint64_t>(detail::resolve_threads(options.threads));
    detail::Team team(static_cast<int>(std::clamp<std::uint64_t>(soups, 1, threads)));
    detail::Dispenser dispenser(soups);
    std::vector<Census> shares(team.size());
    team.run([&](int member) {
        try {
            shares[member] =
                detail::count_share(dispenser, soups, options, member == 0 && options.progress);
        } catch (...) {
            dispenser.stop();
            throw;
        }
    });
    Census total;
    for (const Census& share : shares) {
        total += share;
    }
    return total;
}

} // namespace vivace
