#include "analysis/census/settling.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "analysis/census/plane_run.hpp"

namespace vivace::detail {
namespace {

/// The population of some ash, at any time before or after.
class AshPopulation {
public:
    AshPopulation(const ShapeRule& shape_rule, const Ash& ash) {
        std::map<const Specimen*, std::int64_t> copies;
        for (const Sighting& part : ash) {
            ++copies[part.specimen];
        }
        for (const auto& [specimen, count] : copies) {
            std::vector<std::int64_t>& phases = by_period_[specimen->orbit.period];
            phases.resize(specimen->orbit.period);
            Shape shape = specimen->shape;
            for (std::int64_t phase = 0; phase < specimen->orbit.period; ++phase) {
                shape = phase == 0 ? shape : shape_rule.next(shape, phase - 1);
                phases[phase] += count * std::ssize(shape);
            }
        }
    }

    std::int64_t at(std::int64_t generation) const {
        std::int64_t population = 0;
        for (const auto& [period, phases] : by_period_) {
            population += phases[((generation % period) + period) % period];
        }
        return population;
    }

private:
    std::map<std::int64_t, std::vector<std::int64_t>> by_period_;
};

} // namespace

Settling find_settling(SoupRun& run, const Shape& soup, const Ash& ash, std::int64_t proved_at) {
    const ShapeRule& shape_rule = run.shape_rule();
    const AshPopulation expected(shape_rule, ash);
    Settling settling;
    Shape cells;
    std::int64_t from = proved_at;
    for (std::int64_t length = 256; settling.population_from == 0; length *= 3) {
        const std::int64_t until = from;
        from = std::max<std::int64_t>(until - length, 0) & -Arena::longest_run;
        cells = run.replay(soup, from);
        PlaneRun plane(shape_rule, cells);
        for (std::int64_t generation = from; generation < until; ++generation, plane.advance(1)) {
            if (plane.population() != expected.at(generation - proved_at)) {
                settling.population_from = generation + 1;
            }
        }
        if (from == 0) {
            break;
        }
    }

    PlaneRun plane(shape_rule, cells);
    plane.advance(settling.population_from - from);
    settling.cells_from = settling.population_from;
    while (settling.cells_from < proved_at &&
           plane.cells() != ash_at(shape_rule, ash, settling.cells_from - proved_at)) {
        plane.advance(1);
        ++settling.cells_from;
    }
    return settling;
}

std::vector<std::string> whole_soup_labels(SoupRun& run, const std::function<Shape()>& soup) {
    constexpr std::int64_t megasized_from = 3000;
    constexpr std::int64_t messless_from = 500;
    constexpr std::int64_t methuselah_from = 25'000;

    std::vector<std::string> labels;
    std::int64_t population = 0;
    for (const Sighting& part : run.ash()) {
        population += std::ssize(part.specimen->shape);
    }
    if (population >= megasized_from) {
        labels.push_back(fmt::format("megasized_{}h", population / 100));
    }
    if (run.generation() >= (population == 0 ? messless_from : methuselah_from)) {
        const std::int64_t age =
            find_settling(run, soup(), Ash(run.ash()), run.generation()).population_from;
        if (population == 0 && age >= messless_from) {
            labels.push_back(fmt::format("messless_{}h", age / 100));
        }
        if (age >= methuselah_from) {
            labels.push_back(fmt::format("methuselah_{}k", age / 1000));
        }
    }
    return labels;
}

} // namespace vivace::detail
