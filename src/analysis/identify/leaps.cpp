#include "analysis/identify/leaps.hpp"

#include <algorithm>
#include <bit>

#include <vivace/error.hpp>

#include "engine/recurrence/cycle_finder.hpp"
#include "engine/recurrence/milestone.hpp"

namespace vivace::detail {
namespace {

std::uint64_t note_of(const Integer& population, const Rect& bounds) {
    const auto low_word = [](const Integer& value) {
        return static_cast<std::uint64_t>((value % (std::int64_t{1} << 62)).to_int64());
    };
    return fingerprint_of(
        std::array{low_word(population), low_word(bounds.width), low_word(bounds.height)});
}

std::uint64_t digest_wherever(const Pattern& pattern) {
    return AnchoredCells(PatternAccess::cells(pattern), pattern.grid()).cells.digest();
}

} // namespace

LeapSearch::LeapSearch(Inquiry& inquiry) : inquiry_(inquiry) {
    // What swells this much is hardly periodic, and the main run would still find it if it were.
    constexpr std::int64_t most_swelling = 8;
    constexpr std::int64_t slack = 1 << 16;

    const Rect bounds = inquiry.pattern().bounds().value();
    most_cells_ = (inquiry.pattern().population() * most_swelling) + slack;
    widest_ = (std::max(bounds.width, bounds.height) * most_swelling) + slack;
}

std::optional<Identity> LeapSearch::examine(const Universe& universe, std::int64_t elapsed) {
    constexpr std::int64_t shortest_leap = 256;
    constexpr auto shortest_turn = std::chrono::milliseconds(20);
    constexpr std::int64_t bytes_per_note = 1024; // Most of it is left for other uses.

    if (has_given_up_) {
        return std::nullopt;
    }
    elapsed_ = elapsed;
    if (std::ssize(notes_) <
        std::min<std::int64_t>(1 << 20, inquiry_.list_memory() / bytes_per_note)) {
        const Rect bounds = universe.bounds().value();
        sizes_.insert(note_of(0, bounds));
        notes_.emplace(full_note_of(universe, bounds), elapsed);
    }
    const Clock::time_point now = Clock::now();
    const Clock::duration in_hand = (3 * (now - started_ - spent_leaping_)) - spent_leaping_;
    if (std::ssize(notes_) < shortest_leap || in_hand < shortest_turn + (spent_leaping_ / 8)) {
        return std::nullopt;
    }
    std::optional<Identity> verdict;
    try {
        verdict = leap_until(now + in_hand);
    } catch (const MemoryError&) {
        has_given_up_ = true; // The main run may need far less.
    }
    spent_leaping_ += Clock::now() - now;
    if (has_given_up_) {
        ahead_.reset();
    }
    return verdict;
}

std::optional<Identity> LeapSearch::leap_until(Clock::time_point deadline) {
    if (!ahead_) {
        ahead_ = inquiry_.start_leaping();
    }
    has_given_up_ = ahead_->population() > most_cells_;
    const auto stride = static_cast<std::int64_t>(std::bit_floor(notes_.size()));
    const auto has_time = [&] { return Clock::now() < deadline; };
    const auto reached = [&] { return ahead_->generation() - inquiry_.pattern().generation(); };
    while (!has_given_up_ && !notes_.empty() && has_time()) {
        if (reached() == landing_) {
            if (landing_ - elapsed_ >= inquiry_.limit()) {
                has_given_up_ = true;
                break;
            }
            // HashLife does best when leaps end on multiples of their length.
            landing_ += stride - (landing_ % stride);
        }
        inquiry_.advance_while(*ahead_, landing_ - reached(), has_time);
        if (reached() == landing_) {
            if (std::optional<Identity> verdict = examine_landing()) {
                return verdict;
            }
        }
    }
    return std::nullopt;
}

std::optional<Identity> LeapSearch::examine_landing() {
    constexpr int most_false_alarms = 8;

    const std::optional<Rect> bounds = ahead_->bounds();
    has_given_up_ = !bounds || std::max(bounds->width, bounds->height) > widest_;
    if (has_given_up_ || !sizes_.contains(note_of(0, *bounds))) {
        return std::nullopt;
    }
    std::vector<std::int64_t> periods;
    for (auto [note, end] = notes_.equal_range(full_note_of(*ahead_, *bounds)); note != end;
         ++note) {
        const std::int64_t period = landing_ - note->second;
        // The main run has ruled out the shorter ones.
        if (period > elapsed_ && period <= inquiry_.limit() &&
            period % inquiry_.shape_rule().background_period() == 0) {
            periods.push_back(period);
        }
    }
    std::ranges::sort(periods);
    for (const std::int64_t period : periods) {
        const Pattern landed = ahead_->snapshot();
        if (digest_wherever(inquiry_.advanced(inquiry_.pattern(), landing_ - period)) ==
            digest_wherever(landed)) {
            return confirm(period, landed);
        }
        if (++false_alarms_ == most_false_alarms) {
            // The new notes are of later generations, so no period is passed over.
            notes_.clear();
            notes_digests_ = true;
            break;
        }
    }
    return std::nullopt;
}

/// Something recurs. If it is not the pattern itself, the main run says what it settles into.
std::optional<Identity> LeapSearch::confirm(std::int64_t period, const Pattern& landed) {
    has_given_up_ = true;
    ahead_.reset();
    const Pattern& start = inquiry_.pattern();
    const Pattern later = period == landing_ ? landed : inquiry_.advanced(start, period);
    const std::optional<Origin> shift =
        shift_between(PatternAccess::cells(start), PatternAccess::cells(later), start.grid());
    return shift ? std::optional(inquiry_.periodic(period, shift->x, shift->y)) : std::nullopt;
}

std::uint64_t LeapSearch::full_note_of(const Universe& universe, const Rect& bounds) const {
    return notes_digests_ ? digest_wherever(universe.snapshot())
                          : note_of(universe.population(), bounds);
}

} // namespace vivace::detail
