#include <fmt/core.h>

#include <vivace/explain.hpp>

#include "commands/commands.hpp"
#include "commands/opening.hpp"
#include "frame/console.hpp"
#include "frame/json.hpp"
#include "options/options.hpp"
#include "teach/lesson.hpp"

namespace vivace::cli {
namespace {

Rect parse_cell(const std::string& text) {
    const std::size_t comma = text.find(',');
    try {
        if (comma != std::string::npos && comma == text.rfind(',')) {
            const std::size_t second = std::min(text.find_first_not_of(", ", comma), text.size());
            return {Integer::parse(text.substr(0, comma)), Integer::parse(text.substr(second)), 1,
                    1};
        }
    } catch (const Error& error) {
        throw UsageError(fmt::format("--cell: {}", error.what()));
    }
    throw UsageError("--cell: give X,Y, the column and then the row, such as 2,0");
}

std::string lesson_as_json(const Explanation& lesson, bool is_one_cell) {
    const auto name_of = [](Fate fate) { return fmt::format("\"{}\"", to_string(fate)); };
    JsonObject json;
    json.text("rule", lesson.rule.to_string())
        .integer("x", lesson.area.x)
        .integer("y", lesson.area.y)
        .raw("board", teach::to_json(lesson.board))
        .raw("neighbours", teach::to_json(lesson.neighbours))
        .raw("fates", teach::to_json(lesson.fates, name_of))
        .raw("two_bit", teach::to_json(lesson.two_bit))
        .raw("next", teach::to_json(lesson.next));
    if (is_one_cell) {
        json.text("reason", lesson.reason(0, 0));
    }
    return json.to_string();
}

void run_explain(const Arguments& arguments) {
    std::optional<Rect> cell;
    if (const auto text = arguments.text("--cell")) {
        cell = parse_cell(*text);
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
                     json_option()}},
                   source_options()},
        .examples = {{"vivace explain '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]'",
                      "the exercise's example"},
                     {"vivace explain acorn -n 1000 --cell 0,0", "one cell of a large pattern"}},
        .run = run_explain,
    };
}

} // namespace vivace::cli
