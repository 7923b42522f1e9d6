#include <vivace/explain.hpp>

#include "commands/commands.hpp"
#include "frame/console.hpp"
#include "frame/json.hpp"
#include "options/options.hpp"
#include "options/stages.hpp"
#include "teach/lesson.hpp"

namespace vivace::cli {
namespace {

std::string lesson_as_json(const Explanation& lesson, bool is_one_cell) {
    JsonObject json;
    json.text("rule", lesson.rule.to_string())
        .integer("x", lesson.area.x)
        .integer("y", lesson.area.y)
        .raw("board", teach::to_json(lesson.board))
        .raw("neighbours", teach::to_json(lesson.neighbours))
        .raw("fates", teach::to_json(lesson.fates))
        .raw("two_bit", teach::to_json(lesson.two_bit))
        .raw("next", teach::to_json(lesson.next));
    if (is_one_cell) {
        json.text("reason", lesson.reason(0, 0));
    }
    return json.to_string();
}

void run_explain(const Arguments& arguments) {
    std::optional<Rect> cell;
    if (const auto at =
            arguments.integers("--cell", 2, "X,Y, the column and then the row, such as 2,0")) {
        cell = Rect{(*at)[0], (*at)[1], 1, 1};
    }
    const detail::Goal start = goal(arguments, 0);
    const Explanation lesson =
        explain(advanced(load_source(arguments).pattern, start, {}, arguments), cell);
    print(arguments.has("--json") ? lesson_as_json(lesson, cell.has_value()) + '\n'
                                  : lesson.to_string(stdout_takes_colour()));
}

} // namespace

Command explain_command() {
    return {
        .name = "explain",
        .summary = "show why each cell lives or dies",
        .description = "Shows one generation, cell by cell: the count of live neighbours, the fate "
                       "that the rules give for it, and the two-bit codes that the in-place method "
                       "keeps between the two generations.",
        .operand = source_operand(),
        .groups = {{"Options",
                    {{.name = "--cell",
                      .value = "X,Y",
                      .help = "explain only the cell in column X and row Y, counted from 0"},
                     generations_option("0"),
                     json_option}},
                   source_options()},
        .examples = {{"vivace explain \"[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\"",
                      "the exercise's example"},
                     {"vivace explain acorn -n 1000 --cell 0,0", "one cell of a large pattern"}},
        .run = run_explain,
    };
}

} // namespace vivace::cli
