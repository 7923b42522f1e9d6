#include "analysis/census/counter.hpp"

#include <algorithm>
#include <utility>

#include "analysis/census/settling.hpp"
#include "analysis/soup/soup_source.hpp"

namespace vivace::detail {

SoupOptions options_of_soup(const CensusOptions& options, std::uint64_t number) {
    return {.seed = options.seed + std::to_string(number),
            .density = options.density,
            .symmetry = options.symmetry,
            .inflations = options.inflations};
}

std::int64_t soup_area(const CensusOptions& options) {
    return options.width * options.height * area_factor({options.symmetry, options.inflations});
}

Counter::Counter(const CensusOptions& options)
    : options_(options), labels_whole_soups_(options.rule == Rule() && soup_area(options) <= 1024),
      catalogue_(options.rule) {
    for (int i = 0; i < Arena::most_together; ++i) {
        runs_.emplace_back(catalogue_, small_ash_, soup_area(options));
    }
}

Census Counter::count(std::uint64_t first, std::uint64_t size, std::int64_t longest_from) {
    Census tally = empty_census(options_.samples, options_.longest);
    tally.soups = size;
    std::vector<SoupRun*> running;
    std::vector<std::uint64_t> numbers;
    std::uint64_t next = first;
    for (; next < first + std::min<std::uint64_t>(size, runs_.size()); ++next) {
        running.push_back(&runs_[next - first]);
        numbers.push_back(next);
        running.back()->start(soup(next));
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
                if (options_.longest > 0 && run.generation() >= longest_from) {
                    candidates_.push_back({numbers[i], run.generation(), run.ash()});
                }
                count_settled(run, numbers[i], tally);
            }
            if (next < first + size) {
                numbers[i] = next;
                run.start(soup(next++));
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

Shape Counter::soup(std::uint64_t number) const {
    return list_soup(options_.width, options_.height, options_of_soup(options_, number));
}

void Counter::count_settled(SoupRun& run, std::uint64_t number, Census& tally) {
    findings_.resize(catalogue_.apgcodes().size());
    for (const Sighting& part : run.ash()) {
        for (const Specimen::Part& object : part.specimen->parts) {
            Finding& finding = findings_[object.apgcode];
            if (finding.count++ == 0) {
                found_.push_back(object.apgcode);
            }
            add_sample(finding.soups, number, options_.samples);
        }
    }
    if (labels_whole_soups_) {
        for (const std::string& label : whole_soup_labels(run, [&] { return soup(number); })) {
            CensusAccess::add(tally, Heading::haul, label, {1, {number}});
        }
    }
}

void Counter::count_unsettled(const SoupRun& run, std::uint64_t number, Census& tally) {
    ++tally.unsettled;
    add_sample(tally.unsettled_soups, number, most_unsettled_listed);
    const std::optional<std::string> explosion =
        run.is_busy() ? labeller_.explosion(soup(number), run.generation()) : std::nullopt;
    const Growth growth = explosion ? Growth{{*explosion}} : labeller_.examine(run.cells());
    for (const std::string& label : growth.labels) {
        CensusAccess::add(tally, Heading::growth, label, {1, {number}});
    }
    for (const Sighting& part : growth.ash) {
        for (const Specimen::Part& object : part.specimen->parts) {
            CensusAccess::add(tally, Heading::haul, catalogue_.apgcodes()[object.apgcode],
                              {1, {number}});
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
            find_settling(runs_.front(), soup(number), ash, proved_at).cells_from;
        if (settles_at >= longest_from) {
            add_lifespan(tally, {number, settles_at});
        }
    }
    candidates_.clear();
}

} // namespace vivace::detail
