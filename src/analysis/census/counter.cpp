#include "analysis/census/counter.hpp"

#include <algorithm>
#include <utility>

#include "analysis/census/settling.hpp"

namespace vivace::detail {

Counter::Counter(const CensusOptions& options)
    : soups_(options), most_samples_(options.samples), most_longest_(options.longest),
      labels_whole_soups_(options.rule == Rule() && soups_.area() <= 1024),
      catalogue_(options.rule) {
    for (int i = 0; i < Arena::most_together; ++i) {
        runs_.emplace_back(catalogue_, small_ash_, SoupRun::Limits::for_area(soups_.area()));
    }
}

Census Counter::count(std::uint64_t first, std::uint64_t size, std::int64_t longest_from) {
    Census tally = empty_census(most_samples_, most_longest_);
    tally.soups = size;
    std::vector<SoupRun*> running;
    std::vector<std::uint64_t> numbers;
    std::uint64_t next = first;
    for (; next < first + std::min<std::uint64_t>(size, runs_.size()); ++next) {
        running.push_back(&runs_[next - first]);
        numbers.push_back(next);
        running.back()->start(soups_.cells(next));
    }
    while (!running.empty()) {
        SoupRun::advance_until_one_ends(running);
        for (std::size_t i = running.size(); i-- > 0;) {
            SoupRun& run = *running[i];
            if (run.state() == SoupRun::State::running) {
                continue;
            }
            if (run.state() == SoupRun::State::unsettled) {
                count_unsettled(run, numbers[i], tally);
            } else {
                if (most_longest_ > 0 && run.generation() >= longest_from) {
                    candidates_.push_back({numbers[i], run.generation(), run.ash()});
                }
                count_settled(run, numbers[i], tally);
            }
            if (next < first + size) {
                numbers[i] = next;
                run.start(soups_.cells(next++));
            } else {
                running.erase(running.begin() + i);
                numbers.erase(numbers.begin() + i);
            }
        }
    }
    for (const std::size_t index : std::exchange(found_, {})) {
        CensusAccess::add(tally, Heading::object, catalogue_.apgcodes()[index],
                          std::exchange(findings_[index], {}));
    }
    time_candidates(longest_from, tally);
    return tally;
}

void Counter::count_settled(SoupRun& run, std::uint64_t number, Census& tally) {
    findings_.resize(catalogue_.apgcodes().size());
    for (const Sighting& part : run.ash()) {
        for (const std::size_t index : part.specimen->objects) {
            if (findings_[index].count++ == 0) {
                found_.push_back(index);
            }
            add_sample(findings_[index].soups, number, most_samples_);
        }
    }
    if (labels_whole_soups_) {
        for (const std::string& label :
             whole_soup_labels(run, [&] { return soups_.cells(number); })) {
            CensusAccess::add(tally, Heading::haul, label, {1, {number}});
        }
    }
}

void Counter::count_unsettled(const SoupRun& run, std::uint64_t number, Census& tally) {
    ++tally.unsettled;
    add_sample(tally.unsettled_soups, number, most_unsettled_listed);
    const std::optional<std::string> explosion =
        run.is_busy() ? labeller_.explosion(soups_.cells(number), run.generation()) : std::nullopt;
    const Growth growth = explosion ? Growth{{*explosion}} : labeller_.examine(run.cells());
    for (const std::string& label : growth.labels) {
        CensusAccess::add(tally, Heading::growth, label, {1, {number}});
    }
    for (const Specimen* const specimen : growth.ash) {
        for (const std::size_t index : specimen->objects) {
            CensusAccess::add(tally, Heading::haul, catalogue_.apgcodes()[index], {1, {number}});
        }
    }
}

void Counter::time_candidates(std::int64_t longest_from, Census& tally) {
    std::ranges::sort(candidates_, std::greater(), &Candidate::proved_at);
    for (const auto& [number, proved_at, ash] : candidates_) {
        if (proved_at < entry_to_longest(tally)) {
            break;
        }
        const std::int64_t settles_at =
            find_settling(runs_.front(), soups_.cells(number), ash, proved_at).cells_from;
        if (settles_at >= longest_from) {
            add_lifespan(tally, {number, settles_at});
        }
    }
    candidates_.clear();
}

} // namespace vivace::detail
