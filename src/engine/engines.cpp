#include "engine/engines.hpp"

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/two_state.hpp"
#include "core/system/machine.hpp"
#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "engine/auto/auto.hpp"
#include "engine/blocks/blocks.hpp"
#include "engine/dense/dense.hpp"
#include "engine/dense/plain_board.hpp"
#include "engine/gpu/gpu.hpp"
#include "engine/gpu/strips.hpp"
#include "engine/hash/hash.hpp"
#include "engine/random.hpp"
#include "engine/reference/reference.hpp"
#include "engine/sparse/sparse.hpp"

namespace vivace::detail {
namespace {

std::string name_of(const Grid& grid) {
    constexpr std::array joined = {"board", "torus", "Klein bottle", "cross-surface", "sphere"};
    if (grid.is_unbounded()) {
        return "the unbounded plane";
    }
    return fmt::format("the {}{} {}", grid.shift_x() != 0 || grid.shift_y() != 0 ? "shifted " : "",
                       grid.is_board() ? joined.at(static_cast<std::size_t>(grid.topology()))
                                       : "endless strip",
                       grid.to_string());
}

std::string why_not_dense(const Grid& grid) {
    return grid.is_board() ? "" : "needs a bounded board (a size), not " + name_of(grid);
}

std::string why_not_hash(const Grid& grid) {
    return grid.is_unbounded() ? "" : "runs only on the unbounded plane, not on " + name_of(grid);
}

std::string why_not_gpu(const Grid& grid) {
    if (grid.is_board() && !has_straight_edges(grid)) {
        return "runs dead or plainly wrapped edges, not " + name_of(grid);
    }
    return std::max(grid.width(), grid.height()) > gpu::longest_side
               ? fmt::format("takes sides up to {}, not {}", gpu::longest_side, name_of(grid))
               : why_not_dense(grid);
}

/// What no engine can do.
void check_rule_suits_grid(const Rule& rule, const Grid& grid) {
    require(rule, golly_rules, "every engine");
    const RuleTraits traits = traits_of(rule);
    if (traits.form == forms::sums && !has_straight_edges(grid)) {
        throw Error(fmt::format(
            "a Larger than Life rule cannot run on {}; use dead or plainly wrapped edges",
            name_of(grid)));
    }
    if (!traits.keeps_space_empty && !grid.is_board()) {
        throw Error(
            fmt::format("under {} cells arise in empty space, so they would fill {}; give a "
                        "width and height with `set_grid`",
                        quoted_excerpt(rule.to_string()), name_of(grid)));
    }
}

constexpr RuleNeeds dense_needs{.in_words = "Life-like and Generations rules",
                                .forms = forms::bits | forms::generations,
                                .longest_time_period = 2,
                                .allows_live_background = true};
constexpr RuleNeeds hash_needs{.in_words = "rules of range 1 whose empty space stays empty",
                               .forms = dense_needs.forms | forms::history | forms::tree,
                               .longest_time_period = 2,
                               .allows_live_background = true};
constexpr RuleNeeds blocks_needs{.in_words = "rules with more states or a longer range",
                                 .forms = forms::bytes,
                                 .longest_time_period = 2,
                                 .longest_space_period = 2,
                                 .allows_live_background = true,
                                 .allows_filled_space = true};

struct EngineRow {
    std::string_view name;
    RuleNeeds needs;
    /// Null if it runs on every grid.
    std::string (*why_not)(const Grid&);
    StepperFactory make;
};

const EngineRow& row_of(Engine engine) {
    static const std::array<EngineRow, all_engines.size()> table = {{
        {"auto", golly_rules, nullptr,
         [](Cells cells, const Setup& setup) {
             return make_auto_stepper(std::move(cells), setup);
         }},
        {"reference", golly_rules, nullptr, make_reference_stepper},
        {"dense", dense_needs, why_not_dense,
         [](Cells cells, const Setup& setup) {
             return make_dense_stepper(std::move(cells), setup);
         }},
        {"sparse", TwoStateRule::needs, nullptr, make_sparse_stepper},
        {"hash", hash_needs, why_not_hash, make_hash_stepper},
        {"gpu", TwoStateRule::needs, why_not_gpu,
         [](Cells cells, const Setup& setup) { return make_gpu_stepper(std::move(cells), setup); }},
        {"blocks", blocks_needs, nullptr, make_blocks_stepper},
    }};
    const auto number = static_cast<std::size_t>(engine);
    if (number >= table.size()) {
        throw Error(fmt::format("there is no engine number {}; use auto", number));
    }
    return table[number];
}

} // namespace

std::string why_not(Engine engine, const Rule& rule, const Grid& grid) {
    const EngineRow& row = row_of(engine);
    if (!suits(rule, row.needs)) {
        return why_unsuited(rule, row.needs);
    }
    return row.why_not != nullptr ? row.why_not(grid) : "";
}

bool can_hold(Engine engine, const std::optional<Rect>& bounds) {
    return (engine != Engine::sparse && engine != Engine::blocks) || !bounds ||
           std::max(bounds->width, bounds->height) <= Integer::power_of_two(60);
}

bool holds_whole_board(Engine engine) {
    return engine == Engine::dense;
}

Setup setup_for(const Pattern& pattern, const UniverseOptions& options) {
    return {.rule = pattern.rule(),
            .grid = pattern.grid(),
            .generation = pattern.generation(),
            .threads = resolve_threads(options.threads),
            .memory = resolve_memory(options.memory),
            .device = options.device,
            .random = seeded(options.random)};
}

std::unique_ptr<Stepper> make_stepper(Engine engine, Cells cells, const Setup& setup) {
    check_rule_suits_grid(setup.rule, setup.grid);
    if (setup.random.is_random()) {
        // Every other engine skips cycles, or lets cells sleep, or knows nothing of chance.
        check_random(setup.random, setup.rule, setup.grid);
        if (engine != Engine::automatic && engine != Engine::dense) {
            throw Error(fmt::format(
                "the {} engine cannot take random updates; use the auto or dense engine",
                to_string(engine)));
        }
        return make_dense_stepper(std::move(cells), setup);
    }
    const auto obstacle = [&](Engine one) {
        return can_hold(one, cells.extent()) || can_hold(one, cells.bounds())
                   ? why_not(one, setup.rule, setup.grid)
                   : "cannot hold cells more than 2^60 apart";
    };
    const std::string reason = obstacle(engine);
    if (reason.empty()) {
        return row_of(engine).make(std::move(cells), setup);
    }
    std::vector<std::string_view> able;
    for (const Engine other :
         {Engine::automatic, Engine::dense, Engine::sparse, Engine::hash, Engine::blocks}) {
        if (obstacle(other).empty()) {
            able.push_back(to_string(other));
        }
    }
    throw Error(fmt::format("the {} engine {}; use the {} engine", to_string(engine), reason,
                            list_in_words(able)));
}

} // namespace vivace::detail

std::string_view vivace::to_string(Engine engine) {
    return detail::row_of(engine).name;
}
