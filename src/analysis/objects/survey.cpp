#include "analysis/objects/survey.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <unordered_map>

#include "core/work.hpp"

namespace vivace::detail {
namespace {

/// The gaps that regions are cut along, beyond the reach of the rule.
constexpr std::array<std::int64_t, 4> region_gaps = {22, 12, 6, 2};
constexpr std::int64_t gap_between_sparks = 6;

void append(Findings& all, Findings more) {
    all.periodic.insert(all.periodic.end(), more.periodic.begin(), more.periodic.end());
    std::ranges::move(more.unknown, std::back_inserter(all.unknown));
}

class Surveyor {
public:
    Surveyor(Catalogue& catalogue, std::int64_t longest)
        : catalogue_(catalogue), shape_rule_(catalogue.shape_rule()), longest_(longest) {}

    Findings run(const Shape& shape) {
        survey_regions(shape, 0);
        join_unknown_pieces();
        return std::move(findings_);
    }

private:
    std::vector<Shape> regions_of(const Shape& shape, std::int64_t gap) const {
        return clusters(shape, shape_rule_.reach() + gap);
    }

    std::optional<Ash> run_alone(const Shape& shape) {
        constexpr std::int64_t cells_for_full_run = 1 << 15;
        constexpr std::int64_t room_to_swell = 16;

        const std::int64_t share = (std::ssize(shape) / cells_for_full_run) + 1;
        const std::int64_t longest =
            std::max(longest_ / share, std::min<std::int64_t>(longest_, 4));
        // What gives off a glider would otherwise be followed to the end.
        const std::int64_t widest =
            (2 * box_of(shape).longer_side()) + (room_to_swell * shape_rule_.reach());
        const auto orbit = find_recurrence(shape_rule_, shape, {1, longest}, widest);
        return orbit ? std::optional(independent_parts(catalogue_, shape, *orbit)) : std::nullopt;
    }

    /// Adds the parts of `shape` to `sightings`, if it comes back as a whole.
    bool add_if_periodic(const Shape& shape, std::vector<Sighting>& sightings) {
        check_limits();
        Shape key = anchored(shape);
        auto known = verdicts_.find(key);
        if (known == verdicts_.end()) {
            std::optional<Ash> verdict = run_alone(key);
            known = verdicts_.emplace(std::move(key), std::move(verdict)).first;
        }
        if (!known->second) {
            return false;
        }
        for (const auto& [specimen, place] : *known->second) {
            sightings.push_back({specimen, place + shape.front()});
        }
        return true;
    }

    /// For objects that pass so close as to share a neighbour, and yet come to no harm.
    bool add_if_passing(const Shape& piece, std::vector<Sighting>& sightings) {
        const std::vector<Shape> islands = clusters(piece, shape_rule_.rule().range());
        Ash parts;
        if (islands.size() < 2 || !std::ranges::all_of(islands, [&](const Shape& island) {
                return add_if_periodic(island, parts);
            })) {
            return false;
        }
        std::int64_t period = 1;
        for (const Sighting& part : parts) {
            period = std::max(period, part.specimen->orbit.period);
        }
        if (shape_rule_.advanced(piece, 2 * period) != ash_at(shape_rule_, parts, 2 * period)) {
            return false;
        }
        sightings.insert(sightings.end(), parts.begin(), parts.end());
        return true;
    }

    Findings pieces_of(const Shape& region) {
        Findings pieces;
        for (Shape& piece : regions_of(region, 0)) {
            if (!add_if_periodic(piece, pieces.periodic) &&
                !add_if_passing(piece, pieces.periodic)) {
                pieces.unknown.push_back(std::move(piece));
            }
        }
        return pieces;
    }

    bool all_keep_apart(const Findings& pieces) const {
        return pieces.unknown.empty() && keep_apart(shape_rule_, pieces.periodic);
    }

    bool add_around_ships(const Shape& region, Findings pieces) {
        const auto moving = std::ranges::partition(
            pieces.periodic, [](const Sighting& piece) { return !piece.specimen->orbit.moves(); });
        Ash ships(moving.begin(), moving.end());
        pieces.periodic.erase(moving.begin(), moving.end());
        if (ships.empty() || all_keep_apart(pieces) ||
            !add_if_periodic(without(region, ash_at(shape_rule_, ships, 0)), findings_.periodic)) {
            return false;
        }
        append(findings_, {std::move(ships)});
        return true;
    }

    void survey_regions(const Shape& shape, std::size_t depth) {
        for (const Shape& region : regions_of(shape, region_gaps[depth])) {
            Findings pieces = pieces_of(region);
            const bool in_doubt = !all_keep_apart(pieces);
            if (in_doubt &&
                (add_if_periodic(region, findings_.periodic) || add_around_ships(region, pieces))) {
                continue;
            }
            if (in_doubt && depth + 1 < region_gaps.size()) {
                pieces = {};
                survey_regions(region, depth + 1);
            } else {
                append(findings_, std::move(pieces));
            }
        }
    }

    /// The sparks of an oscillator may lie farther from each other than from a neighbour.
    void join_unknown_pieces() {
        Shape cells;
        for (const Shape& piece : std::exchange(findings_.unknown, {})) {
            cells.insert(cells.end(), piece.begin(), piece.end());
        }
        put_in_order(cells);
        for (const Shape& region : regions_of(cells, gap_between_sparks)) {
            if (!add_if_periodic(region, findings_.periodic)) {
                append(findings_, {.unknown = regions_of(region, 0)});
            }
        }
    }

    Catalogue& catalogue_;
    const ShapeRule& shape_rule_;
    std::int64_t longest_;
    /// By anchored shape: its parts, if it comes back.
    std::unordered_map<Shape, std::optional<Ash>, ShapeHash> verdicts_;
    Findings findings_;
};

} // namespace

Findings survey(Catalogue& catalogue, const Shape& shape, std::int64_t longest) {
    return Surveyor(catalogue, longest).run(shape);
}

} // namespace vivace::detail
