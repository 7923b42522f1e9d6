#include <vivace/error.hpp>
#include <vivace/identify.hpp>

#include "core/rule/life_like.hpp"
#include "core/rule/symmetries.hpp"
#include "core/rule/traits.hpp"

namespace vivace {

std::vector<Rule> rules_near(const Rule& rule) {
    using namespace detail;
    const std::vector<Orientation> orientations = orientations_of(rule);
    if (!is_spelled_by_counts(rule) || orientations.size() != 8) {
        throw Error(
            "'" + rule.to_string() +
            "' is not an isotropic Life-like or Generations rule; give one like B3/S2-i34q");
    }
    const SpelledRule own = read_spelled_rule(rule.to_string()).value();
    std::vector<Rule> near;
    RuleTable done;
    for (const unsigned centre : {0U, compass::centre}) {
        for (unsigned cells = 0; cells < done.size(); ++cells) {
            if ((cells & compass::centre) == centre && !done[cells]) {
                RuleTable transition;
                for (const Orientation orientation : orientations) {
                    transition.set(turned(cells, Isometry::of(orientation)));
                }
                done |= transition;
                // Generations rules cannot have B0.
                if (cells != 0 || own.states == 2) {
                    near.emplace_back(
                        write_spelled_rule({own.table ^ transition, compass::moore, own.states}));
                }
            }
        }
    }
    return near;
}

} // namespace vivace
