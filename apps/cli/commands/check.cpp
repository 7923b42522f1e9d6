#include <fmt/core.h>

#include <vivace/check.hpp>

#include "commands/commands.hpp"
#include "core/text/printable.hpp"
#include "core/topology.hpp"
#include "format/bytes/byte_reader.hpp"
#include "frame/console.hpp"
#include "frame/json.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"
#include "teach/check/languages.hpp"
#include "teach/lesson.hpp"

namespace vivace::cli {
namespace {

CheckOptions check_options(const Arguments& arguments) {
    CheckOptions options{.edges = arguments.text("--edges") == "wrap" ? Edges::wrap : Edges::dead};
    options.time_limit = arguments.seconds("--time-limit").value_or(options.time_limit);
    try {
        const auto [rule, grid] =
            detail::parse_rule_and_grid(arguments.text("--rule").value_or("B3/S23"));
        if (grid) {
            throw Error("check tries boards of every size; drop the suffix, and use --edges");
        }
        const teach::RuleInWords is_taught(rule, "check");
        options.rule = rule;
    } catch (const Error& error) {
        throw UsageError(fmt::format("--rule: {}", error.what()));
    }
    return options;
}

std::string report_as_json(const CheckReport& report) {
    JsonObject json;
    json.text("verdict", to_string(report.verdict)).integer("boards", report.boards);
    for (const auto& [key, board] :
         {std::pair{"board", report.board}, {"expected", report.expected}, {"got", report.got}}) {
        if (board) {
            json.raw(key, teach::to_json(*board));
        }
    }
    if (report.mistake) {
        json.text("mistake", to_string(*report.mistake));
    } else {
        json.raw("mistake", "null");
    }
    if (report.rule) {
        json.text("rule", report.rule->to_string());
    }
    for (const auto& [key, text] : {std::pair{"hint", report.hint}, {"message", report.message}}) {
        if (!text.empty()) {
            json.text(key, text);
        }
    }
    return json.to_string();
}

CheckReport judge_operands(const Arguments& arguments, CheckOptions options) {
    const std::vector<std::string>& words = arguments.operands();
    if (words.empty()) {
        throw UsageError("vivace check: give a solution's FILE, or -- COMMAND; 'vivace check "
                         "--help' has examples");
    }
    if (!arguments.has("--") && words.size() > 1) {
        throw UsageError(fmt::format("vivace check: it takes one FILE, and {} is a second; put -- "
                                     "before a command",
                                     detail::quoted_excerpt(words[1])));
    }
    std::optional<std::string> pasted;
    if (!arguments.has("--") && words[0] == "-") {
        pasted = detail::ByteReader::of_descriptor(0, "stdin").peek(teach::longest_source + 1);
    }
    Meter meter(arguments, "board");
    options.progress = meter.untimed_callback();
    return pasted                ? teach::check_source(*pasted, "stdin", options)
           : arguments.has("--") ? check_command(words, options)
                                 : check_file(words[0], options);
}

void run_check(const Arguments& arguments) {
    const CheckOptions options = check_options(arguments);
    if (const auto count = arguments.whole("--cases", 0, 100'000)) {
        if (!arguments.operands().empty()) {
            throw UsageError("--cases: it prints boards, and judges nothing; drop the solution");
        }
        for (const auto& [board, expected] : test_cases(*count, options)) {
            print_line(JsonObject()
                           .raw("board", teach::to_json(board))
                           .raw("expected", teach::to_json(expected))
                           .to_string());
        }
        return;
    }
    const CheckReport report = judge_operands(arguments, options);
    print(arguments.has("--json") ? report_as_json(report) + '\n'
                                  : report.to_string(stdout_takes_colour()));
    if (report.verdict != Verdict::right) {
        throw Ending(Status::at_fault, "");
    }
}

} // namespace

Command check_solution_command() {
    return {
        .name = "check",
        .summary = "judge a solution of the classic exercise",
        .description =
            "Runs your solution of the exercise (LeetCode 289) on thousands of boards. If it "
            "fails, shows a smallest board that it fails on, with each wrong cell's reason, names "
            "the mistake where the evidence shows it, and ends with status 5.\n"
            "The solution runs with your own rights: this is no sandbox.",
        .operand = {.name = "FILE | -- COMMAND",
                    .count = Operand::Count::any,
                    .help = "A solution in C++, Python, Java or JavaScript, as pasted from "
                            "LeetCode; - for stdin. Or, for any language, -- and then a command, "
                            "which gets a JSON board on each line of stdin and answers each with "
                            "a line."},
        .groups = {{"Options",
                    {{.name = "--rule",
                      .value = "RULE",
                      .help = "the rule that the solution should run, as in B36/S23",
                      .fallback = "B3/S23"},
                     {.name = "--edges",
                      .value = "KIND",
                      .help = "what it should find beyond an edge",
                      .fallback = "dead",
                      .choices = std::span(edge_kinds).first(2)},
                     {.name = "--time-limit",
                      .value = "SECONDS",
                      .help = "how long it may take over one board",
                      .fallback = "2"},
                     {.name = "--cases",
                      .value = "N",
                      .help = "judge nothing, but print N boards with their answers as lines of "
                              "JSON, the most telling first"},
                     json_option,
                     quiet_option}}},
        .examples = {{"vivace check solution.py", "right, or a smallest board that fails"},
                     {"vivace check -- ruby life.rb", "any other language"},
                     {"vivace check --cases 20 > tests.jsonl", "a test set for your own grader"}},
        .run = run_check,
    };
}

} // namespace vivace::cli
