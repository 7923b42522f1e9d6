#include "viewer/session/session.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/failure.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/commas.hpp"
#include "engine/random.hpp"
#include "job/options/overrides.hpp"

namespace vivace::viewer {
namespace {

constexpr std::size_t longest_history = 200;
constexpr std::size_t most_waypoints = 8;
constexpr std::chrono::seconds time_between_waypoints{1};

/// Adds up memory, counting each pattern once however many moments share it.
class MemorySum {
public:
    MemorySum& add(const Kept& pattern) {
        if (seen_.insert(pattern.get()).second) {
            bytes_ += detail::PatternAccess::cells(*pattern).bytes();
            for (const std::string& comment : pattern->comments()) {
                bytes_ += sizeof(std::string) + comment.size();
            }
        }
        return *this;
    }

    MemorySum& add(const Moment& moment) { return add_all(moment.edits).add(moment.present); }

    template <class Range>
    MemorySum& add_all(const Range& range) {
        for (const auto& each : range) {
            add(each);
        }
        return *this;
    }

    std::uint64_t bytes() const { return bytes_; }

private:
    std::unordered_set<const Pattern*> seen_;
    std::uint64_t bytes_ = 0;
};

/// What to set aside for kept patterns, given those that must stay.
std::uint64_t memory_to_keep(const Moment& moment, std::uint64_t memory) {
    const std::uint64_t needed = MemorySum().add(moment).bytes();
    // The engine and a still each hold the present again.
    detail::check_memory(
        "viewing this pattern",
        static_cast<double>(needed + (2 * MemorySum().add(moment.present).bytes())), memory);
    return std::max(needed, memory / 8);
}

std::uint64_t engine_share(std::uint64_t memory, std::uint64_t kept) {
    return std::max<std::uint64_t>((memory - kept) / 3 * 2, 1);
}

UniverseOptions with_memory(UniverseOptions options, std::uint64_t memory) {
    options.memory = memory;
    return options;
}

bool is_same(const Pattern& a, const Pattern& b) {
    return &a == &b || (a.generation() == b.generation() && a.comments() == b.comments() &&
                        a.population() == b.population() && a == b);
}

bool is_same(const Moment& a, const Moment& b) {
    const auto same_edit = [](const Kept& one, const Kept& other) { return is_same(*one, *other); };
    return a.name == b.name && is_same(*a.present, *b.present) &&
           std::ranges::equal(a.edits, b.edits, same_edit);
}

} // namespace

Moment Moment::starting_with(Pattern pattern, std::string name, std::optional<Settings> chosen) {
    const Kept start = std::make_shared<const Pattern>(std::move(pattern));
    return {std::move(name), {start}, start, std::move(chosen), start->generation()};
}

Moment Moment::at_last_edit() const {
    Moment earlier = *this;
    earlier.present = edits.back();
    return earlier;
}

const Kept& Moment::last_drawn() const {
    const auto has_all = [&](const Kept& edit) { return edit->generation() >= drawn_at; };
    return *std::find_if(edits.begin(), edits.end() - 1, has_all);
}

Session::Session(Moment first, const UniverseOptions& options, detail::Playback::Driver driver)
    : memory_(detail::resolve_memory(options.memory)), kept_memory_(memory_to_keep(first, memory_)),
      seed_(options.random.seed), moment_(std::move(first)),
      playback_(*moment_.present, with_memory(options, engine_share(memory_, kept_memory_)),
                driver) {
    moment_.chances[moment_.present->generation()] = options.random;
}

Kept Session::present() {
    return is_running_ ? std::make_shared<const Pattern>(playback_.snapshot()) : moment_.present;
}

void Session::open(Moment next) {
    next.opening = next.edition = revision_ + 1;
    leave_for(std::move(next));
}

void Session::restore(Moment next) {
    open(std::move(next));
    undo_.clear();
}

void Session::edit(const std::function<Pattern(const Pattern&)>& change) {
    Moment previous = now();
    if (auto next = edited(previous, change)) {
        next->drawn_at = next->present->generation();
        next->is_own = true;
        change_to(std::move(*next), std::move(previous));
    }
}

void Session::choose(const std::function<Pattern(const Pattern&)>& change) {
    Moment previous = now();
    if (auto next = edited(previous, change)) {
        next->chosen = {next->present->rule(), next->present->grid()};
        change_to(std::move(*next), std::move(previous));
        show_trail(playback_.has_trail());
    }
}

void Session::set_chances(double synchrony, double noise) {
    const RandomUpdates random = detail::seeded({synchrony, noise, seed_});
    detail::check_random(random, last_edit().rule(), last_edit().grid());
    if (random == moment_.random()) {
        return;
    }
    Moment previous = now();
    Moment next = with_edit(previous, *previous.present);
    next.chances[next.present->generation()] = random;
    change_to(std::move(next), std::move(previous));
    seed_ = seed_ ? seed_ : random.seed;
}

void Session::advance(const Integer& generations) {
    if (generations > 0 && playback_.wait({})) {
        leave_waypoint();
        begin_run();
        is_stepping_back_ = false;
        playback_.start(generations);
    }
}

void Session::go_to(const Integer& generation) {
    if (const Integer& first = moment_.edits.front()->generation(); generation < first) {
        throw Error(fmt::format("this pattern starts at generation {}; there is nothing before it",
                                detail::abbreviated(first)));
    }
    playback_.cancel();
    if (const Integer reached = playback_.generation(); generation < reached) {
        go_back(generation, false);
    } else {
        advance(generation - reached);
    }
}

void Session::step_back(const Integer& generations) {
    // A step back that is still being run again counts as done.
    if (!is_stepping_back_) {
        playback_.cancel();
    }
    const detail::Playback::Status status = playback_.status();
    const Integer from = status.step ? status.target : status.generation;
    const Integer to = std::max(from - generations, moment_.edits.front()->generation());
    if (to < from) {
        go_back(to, is_running_ && to >= last_edit().generation());
        is_stepping_back_ = true;
    }
}

void Session::rewind() {
    playback_.cancel();
    const Kept& drawn = moment_.last_drawn();
    const Kept& edit =
        playback_.generation() == drawn->generation() ? moment_.edits.front() : drawn;
    Moment next = moment_;
    next.edits.erase(std::ranges::find(next.edits, edit) + 1, next.edits.end());
    if (edit->rule() != last_edit().rule() || edit->grid() != last_edit().grid()) {
        try {
            next.edits.back() = std::make_shared<const Pattern>(
                detail::Overrides(last_edit().rule(), last_edit().grid()).apply(*edit));
            if (unexported_.contains(edit)) {
                unexported_.insert(next.edits.back());
            }
        } catch (const Error& error) {
            detail::rethrow_unless_bad_input(error);
            next.chosen.reset();
        }
    }
    next.present = next.edits.back();
    leave_for(std::move(next));
}

void Session::show_trail(bool is_shown) {
    if (is_shown) {
        playback_.start_trail(spare_memory() / 2);
    } else {
        playback_.end_trail();
    }
}

std::vector<Kept> Session::edits_so_far() const {
    std::vector<Kept> edits = moment_.edits;
    const auto add = [&](const Moment& earlier) {
        if (earlier.opening == moment_.opening) {
            edits.insert(edits.end(), earlier.edits.begin(), earlier.edits.end());
        }
    };
    std::ranges::for_each(undo_, add);
    std::ranges::for_each(forgotten_, add);
    return edits;
}

std::vector<Kept> Session::unexported_edits() const {
    std::vector<Kept> found;
    std::set<std::uint64_t> openings;
    const auto look_at = [&](const Moment& moment) {
        if (unexported_.contains(moment.edits.back()) && openings.insert(moment.opening).second) {
            found.push_back(moment.edits.back());
            if (moment.edits.size() > 1 && unexported_.contains(moment.edits.front())) {
                found.push_back(moment.edits.front());
            }
        }
    };
    look_at(moment_);
    std::ranges::for_each(std::views::reverse(undo_), look_at);
    std::ranges::for_each(std::views::reverse(forgotten_), look_at);
    std::erase_if(found, [](const Kept& edit) { return edit->population() == 0; });
    return found;
}

Moment Session::now() {
    playback_.cancel();
    Moment moment = moment_;
    moment.present = present();
    if (is_running_ && MemorySum().add(moment.present).bytes() > memory_ / 16) {
        // A fresh engine shares these cells, which makes room for their edited copy.
        playback_.load(*moment.present, engine_share(memory_, kept_memory_), moment.random());
    }
    return moment;
}

Moment Session::now_if_it_fits() {
    try {
        return now();
    } catch (const MemoryError&) {
        return moment_;
    }
}

std::optional<Moment> Session::edited(const Moment& from,
                                      const std::function<Pattern(const Pattern&)>& change) {
    Pattern edit = change(*from.present);
    if (is_same(edit, *from.present)) {
        return std::nullopt;
    }
    return with_edit(from, std::move(edit));
}

Moment Session::with_edit(const Moment& from, Pattern edit) {
    Moment next = from;
    next.present = std::make_shared<const Pattern>(std::move(edit));
    // An empty board takes the generation of a pattern along with its rule, and that may be
    // earlier.
    std::erase_if(next.edits, [&](const Kept& earlier) {
        return earlier->generation() >= next.present->generation();
    });
    next.edits.push_back(next.present);
    std::erase_if(unexported_, [](const auto& kept) { return kept.expired(); });
    unexported_.insert(next.present);
    while (next.edits.size() > 2 &&
           (next.edits.size() > longest_history || MemorySum().add(next).bytes() > memory_ / 8)) {
        next.edits.erase(next.edits.begin() + 1);
    }
    return next;
}

void Session::become(Moment next, std::optional<Moment> previous, std::deque<Moment>& history) {
    std::uint64_t kept = memory_to_keep(next, memory_);
    if (previous) {
        const std::uint64_t both = MemorySum().add(next).add(*previous).bytes();
        if (both + (2 * MemorySum().add(next.present).bytes()) <= memory_) {
            kept = std::max(kept, both);
        }
    }
    const Pattern& cells = *next.present;
    next.chances.erase(next.chances.upper_bound(cells.generation()), next.chances.end());
    if (next.random().is_random() && !detail::why_not_random(cells.rule(), cells.grid()).empty()) {
        next.chances[cells.generation()] = {};
    }
    playback_.load(cells, engine_share(memory_, kept), next.random());
    kept_memory_ = kept;
    if (next.edition == moment_.edition && next.edits.back() != moment_.edits.back()) {
        next.edition = revision_ + 1;
    }
    if (next.chosen && next.chosen->rule != next.present->rule()) {
        next.chosen.reset();
    }
    next.drawn_at = std::min(next.drawn_at, next.edits.back()->generation());
    moment_ = std::move(next);
    is_running_ = is_stepping_back_ = false;
    waypoints_.clear();
    ++revision_;
    if (previous) {
        history.push_back(std::move(*previous));
    }
}

void Session::change_to(Moment next, Moment previous) {
    become(std::move(next), std::move(previous), undo_);
    redo_.clear();
    trim_history();
}

void Session::leave_for(Moment next) {
    next.chances[next.present->generation()] = moment_.random();
    if (Moment previous = now_if_it_fits(); !is_same(next, previous)) {
        change_to(std::move(next), std::move(previous));
        show_trail(playback_.has_trail());
    }
}

void Session::travel(std::deque<Moment>& from, std::deque<Moment>& to) {
    if (!from.empty()) {
        const Moment previous = now_if_it_fits();
        try {
            become(from.back(), previous, to);
        } catch (const MemoryError&) {
            // A run that filled the memory must not shut off the way to what lies behind it.
            become(from.back().at_last_edit(), previous, to);
        }
        from.pop_back();
        trim_history();
        show_trail(playback_.has_trail());
    }
}

void Session::go_back(const Integer& generation, bool within_run) {
    const auto is_later = [&](const Kept& pattern) { return pattern->generation() > generation; };
    Moment next = moment_;
    std::erase_if(next.edits, is_later);
    if (next.edits.back()->grid() != last_edit().grid()) {
        next.chosen.reset();
    }
    std::deque<Kept> waypoints = waypoints_;
    std::erase_if(waypoints, is_later);
    // A trail is drawn again from the edit.
    next.present =
        waypoints.empty() || playback_.has_trail() ? next.edits.back() : waypoints.back();

    become(std::move(next), within_run ? std::nullopt : std::optional(now_if_it_fits()), undo_);
    redo_.clear();
    waypoints_ = std::move(waypoints);
    trim_history();
    show_trail(playback_.has_trail());
    if (generation > moment_.present->generation()) {
        is_running_ = true;
        playback_.start(generation - moment_.present->generation());
    } else if (within_run && can_undo() && undo_.back().present == moment_.present) {
        undo_.pop_back(); // The whole run has been stepped back.
    }
}

void Session::begin_run() {
    if (!std::exchange(is_running_, true)) {
        undo_.push_back(moment_);
        redo_.clear();
        trim_history();
        ++revision_;
        next_waypoint_ = Clock::now() + time_between_waypoints;
    }
}

void Session::leave_waypoint() {
    const Clock::time_point start = Clock::now();
    if (!is_running_ || start < next_waypoint_ ||
        MemorySum().add(moment_.present).bytes() > kept_memory_ / most_waypoints) {
        return;
    }
    if (waypoints_.size() == most_waypoints) {
        waypoints_.pop_front();
    }
    waypoints_.push_back(now_if_it_fits().present);
    trim_history();
    // However large the pattern, these take a small part of the time.
    next_waypoint_ = start + time_between_waypoints + 50 * (Clock::now() - start);
}

void Session::trim_history() {
    const auto is_over = [&] {
        return MemorySum().add(moment_).add_all(undo_).add_all(redo_).add_all(waypoints_).bytes() >
               kept_memory_;
    };
    if (undo_.size() > longest_history) {
        forget_oldest();
    }
    while (!waypoints_.empty() && is_over()) {
        waypoints_.pop_front();
    }
    while (!(undo_.empty() && redo_.empty()) && is_over()) {
        undo_.size() > redo_.size() ? forget_oldest() : redo_.pop_front();
    }
}

void Session::forget_oldest() {
    Moment oldest = undo_.front().at_last_edit();
    undo_.pop_front();
    if (is_unexported(oldest.present)) {
        std::erase_if(forgotten_, [&](const Moment& old) { return old.opening == oldest.opening; });
        if (oldest.edits.size() > 2) {
            oldest.edits = {oldest.edits.front(), oldest.present};
        }
        if (MemorySum().add_all(forgotten_).add(oldest).bytes() <= memory_ / 32) {
            forgotten_.push_back(std::move(oldest));
        }
    }
}

} // namespace vivace::viewer
