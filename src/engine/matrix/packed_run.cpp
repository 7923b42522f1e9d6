#include "engine/matrix/packed_run.hpp"

#include "core/system/machine.hpp"
#include "engine/reporter.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

void check_options(const StepOptions& options) {
    check_generations(options.generations);
    check_threads(options.threads);
    if (options.rule.has_b0()) {
        throw Error(
            "the rule " + options.rule.to_string() +
            " has B0, which a bare matrix cannot follow; run it as a Pattern in a Universe");
    }
}

void throw_cancelled() {
    throw Cancelled("the step was cancelled, and the board is as it was");
}

Universe universe_of(Bitmap bits, const StepOptions& options, int threads) {
    Pattern pattern;
    pattern.set_rule(options.rule);
    pattern.set_grid({bits.width(), bits.height(), options.edges});
    PatternAccess::set_cells(pattern, Cells(std::move(bits)));
    return Universe(std::move(pattern), {.threads = threads});
}

Bitmap board_of(Universe universe) {
    Pattern pattern = Universe(std::move(universe)).snapshot();
    const Rect board{0, 0, pattern.grid().width(), pattern.grid().height()};
    return PatternAccess::take_cells(pattern).take_bitmap(board);
}

} // namespace vivace::detail
