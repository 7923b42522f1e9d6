/// Finds a period too long to step through, in about its square root of steps.
///
/// The main run goes a generation at a time, and notes the population and size of each. A second
/// run, on HashLife, leaps ahead by as many generations as have been noted. If the pattern has a
/// period, then the first leap to pass it lands on a copy of a noted generation, whatever the
/// period is. The main run keeps a quarter of the time, so the leaps grow as the search goes on.
///
/// A note only suggests a period, which is confirmed by comparing cells. If notes prove too much
/// alike, they are begun again with a digest in each, which is dearer.

#include <algorithm>
#include <bit>
#include <chrono>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include <vivace/error.hpp>

#include "analysis/identify/inquiry.hpp"
#include "core/system/memory.hpp"
#include "engine/recurrence/cycle_finder.hpp"
#include "engine/recurrence/milestone.hpp"

namespace vivace::detail {
namespace {

/// With a budget of its own.
Charging<std::uint64_t> allocator_within(std::uint64_t bytes) {
    Charging<std::uint64_t> allocator;
    allocator.budget = std::make_shared<Budget>(bytes);
    return allocator;
}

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

class LeapSearch final : public Examiner {
public:
    explicit LeapSearch(Inquiry& inquiry)
        : inquiry_(inquiry), sizes_(allocator_within(inquiry.list_memory() / 8)),
          notes_(sizes_.get_allocator()) {
        // What swells this much is hardly periodic; if it is, the main run will still find that.
        constexpr std::int64_t most_swelling = 8;
        constexpr std::int64_t slack = 1 << 16;

        const Rect bounds = inquiry.pattern().bounds().value();
        most_cells_ = (inquiry.pattern().population() * most_swelling) + slack;
        widest_ = (std::max(bounds.width, bounds.height) * most_swelling) + slack;
    }

    /// Takes each generation of the main run in turn, and leaps if there is time in hand.
    std::optional<Identity> examine(const Universe& universe, const Integer& /*population*/,
                                    std::int64_t elapsed) override {
        constexpr std::int64_t shortest_leap = 256;
        constexpr auto shortest_turn = std::chrono::milliseconds(20);
        constexpr std::size_t most_notes = 1 << 20;

        if (has_given_up_) {
            return std::nullopt;
        }
        elapsed_ = elapsed;
        if (notes_.size() < most_notes && has_room_) {
            const Rect bounds = universe.bounds().value();
            const std::uint64_t note = full_note_of(universe, bounds);
            try {
                sizes_.insert(note_of(0, bounds));
                notes_.emplace(note, elapsed);
            } catch (const MemoryError&) {
                has_room_ = false;
            }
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

private:
    using Hash = std::hash<std::uint64_t>;
    using Clock = std::chrono::steady_clock;

    std::optional<Identity> leap_until(Clock::time_point deadline) {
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
            ahead_->advance(landing_ - reached(), [&](const Progress&) {
                return inquiry_.work().goes_on() && has_time();
            });
            inquiry_.work().throw_if_stopped();
            if (reached() == landing_) {
                if (std::optional<Identity> verdict = examine_landing()) {
                    return verdict;
                }
            }
        }
        return std::nullopt;
    }

    std::optional<Identity> examine_landing() {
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
                sizes_.clear();
                notes_digests_ = has_room_ = true;
                break;
            }
        }
        return std::nullopt;
    }

    /// Something recurs. If it is not the pattern itself, the main run says what it settles into.
    std::optional<Identity> confirm(std::int64_t period, const Pattern& landed) {
        has_given_up_ = true;
        ahead_.reset();
        const Pattern& start = inquiry_.pattern();
        const Pattern later = period == landing_ ? landed : inquiry_.advanced(start, period);
        const std::optional<Origin> shift =
            shift_between(PatternAccess::cells(start), PatternAccess::cells(later), start.grid());
        return shift ? std::optional(inquiry_.periodic(period, shift->x, shift->y)) : std::nullopt;
    }

    std::uint64_t full_note_of(const Universe& universe, const Rect& bounds) const {
        return notes_digests_ ? digest_wherever(universe.snapshot())
                              : note_of(universe.population(), bounds);
    }

    Inquiry& inquiry_;
    Integer most_cells_;
    Integer widest_;
    /// Hashes of the sizes alone, which HashLife gives far more cheaply than a population.
    std::unordered_set<std::uint64_t, Hash, std::equal_to<>, Charging<std::uint64_t>> sizes_;
    /// Generations of the main run, by a hash of their population and size.
    std::unordered_multimap<std::uint64_t, std::int64_t, Hash, std::equal_to<>,
                            Charging<std::pair<const std::uint64_t, std::int64_t>>>
        notes_;
    /// The two share a small budget of their own.
    bool has_room_ = true;
    bool notes_digests_ = false;
    int false_alarms_ = 0;
    std::int64_t elapsed_ = 0;

    std::optional<Universe> ahead_;
    bool has_given_up_ = false;
    /// Where the leap under way ends.
    std::int64_t landing_ = 0;
    Clock::time_point started_ = Clock::now();
    Clock::duration spent_leaping_{};
};

} // namespace

std::unique_ptr<Examiner> make_leap_examiner(Inquiry& inquiry) {
    return std::make_unique<LeapSearch>(inquiry);
}

} // namespace vivace::detail
