// The text is only changed within its lines, so that the numbers in messages are the user's own.
// Every repeat in a regular expression is bounded, since std::regex recurses for each character.
#include "teach/check/languages.hpp"

#include <fstream>
#include <regex>
#include <system_error>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "format/text/decode.hpp"
#include "harness_texts.hpp"
#include "teach/check/model.hpp"
#include "teach/check/protocol.hpp"

namespace vivace::teach {
namespace {

namespace fs = std::filesystem;
using platform::CommandLine;

std::regex by_line(const std::string& pattern) {
    return std::regex(pattern, std::regex::ECMAScript | std::regex::multiline);
}

std::string replaced(const std::string& text, const std::string& pattern, const std::string& with) {
    return std::regex_replace(text, by_line(pattern), with);
}

/// Undoes what editors, web pages and chats do to a text.
std::string as_typed(std::string bytes) {
    std::string text = replaced(detail::to_utf8(std::move(bytes), "the solution"), "\r\n?", "\n");
    text = replaced(text, "\u00a0|\u2002|\u2003|\u202f", " ");
    text = replaced(text, "\ufeff|\u200b", "");
    return replaced(text, R"(^ {0,3}```[\w+#]{0,20} {0,9}$)", "") + '\n';
}

/// The code alone: comments and strings of C++ or Java become blanks.
std::string without_comments(std::string code) {
    for (std::size_t at = 0; (at = code.find_first_of("/\"", at)) != std::string::npos; ++at) {
        const std::string_view rest = std::string_view(code).substr(at);
        const std::size_t end = rest.starts_with("//")   ? rest.find('\n')
                                : rest.starts_with("/*") ? rest.find("*/", 2) + 2
                                : rest[0] == '"'         ? rest.find_first_of("\"\n", 1) + 1
                                                         : 0;
        std::fill_n(code.begin() + at, std::min(end, rest.size()), ' ');
    }
    return code;
}

struct Workshop {
    void write(const std::string& name, std::string_view text) const {
        std::ofstream file(folder.path() / name, std::ios::binary);
        if (!(file << text << std::flush)) {
            throw Error(fmt::format("{}: cannot write there; free some room, or set TMPDIR",
                                    folder.path().string()));
        }
    }

    platform::ProcessOptions inside() const {
        return {folder.path(),
                {"TMPDIR=" + folder.path().string(), "TMP=" + folder.path().string(),
                 "LC_MESSAGES=C",
                 "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:hard_rss_limit_mb=4096:"
                 "verify_asan_link_order=0"}};
    }

    /// Has the source, and what `prepare` learns of it.
    Solver solver;
    /// The folder of the user's file.
    std::string home;
    platform::ScratchFolder folder{};

    // What a language's `prepare` gives: one of the first two.
    CommandLine command{};
    std::optional<std::string> complaint{};
    std::string caveat{};
};

std::string tool(std::initializer_list<std::string_view> names, std::string_view package) {
    // Windows has an empty `python` that starts the Store's, or else only advertises it.
    for (const bool takes_empty : {false, true}) {
        for (const std::string_view name : names) {
            const auto found = platform::find_program(std::string(name));
            if (std::error_code unread;
                found && (takes_empty || (file_size(*found, unread) > 0 && !unread))) {
                return found->string();
            }
        }
    }
    throw Error(fmt::format("the PATH has no {} to run this solution with; install {}",
                            detail::list_in_words(names), package));
}

void prepare_python(Workshop& shop) {
    shop.write("solution.py", shop.solver.source);
    shop.write("harness.py", harness_py);
    shop.command = {tool({"python3", "python", "py"}, "Python 3"), "-B", "harness.py", shop.home};
}

void prepare_javascript(Workshop& shop) {
    shop.write("solution.js", shop.solver.source);
    shop.write("harness.mjs", harness_mjs);
    shop.solver.is_javascript = true;
    shop.command = {tool({"node", "nodejs"}, "Node.js"), "harness.mjs", shop.home};
}

void prepare_java(Workshop& shop) {
    // A public class would need a file of its own name, and a package a folder.
    std::string source = replaced(shop.solver.source, R"(^[ \t]{0,40}package [\w. ]{1,200};)", "");
    source =
        replaced(source, R"(\bpublic(\s{1,9}(final |abstract )?(class|interface|enum|record)\b))",
                 "      $1");
    source = replaced(source, R"(\bimport javafx\.util\.(Pair|\*);)", "");
    if (!std::regex_search(without_comments(source), std::regex(R"(\bclass\b)"))) {
        source = "class Solution { " + source + '}';
    }
    shop.write("solution.java", "import java.util.*; import java.util.function.*; import "
                                "java.util.stream.*; import java.io.*; import vivace.*; " +
                                    source);
    shop.write("VivaceHarness.java", VivaceHarness_java);
    create_directory(shop.folder.path() / "vivace");
    shop.write("vivace/Pair.java", Pair_java);
    shop.command = {tool({"java"}, "a JDK"),
                    "-XX:-UsePerfData",
                    "-XX:+UseSerialGC",
                    "-XX:TieredStopAtLevel=1",
                    "-Xss16m",
                    "-cp",
                    ".",
                    "VivaceHarness"};
    shop.complaint = complaint_of({tool({"javac"}, "a JDK"), "-J-XX:-UsePerfData",
                                   "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-nowarn",
                                   "-XDstringConcat=inline", "-encoding", "UTF-8", "-cp", ".", "-d",
                                   ".", "solution.java", "VivaceHarness.java", "vivace/Pair.java"},
                                  shop.inside());
}

struct CppEntry {
    /// Where no solution is found, this makes the compiler say what is amiss.
    std::string call = "Solution().gameOfLife(board)";
    bool takes_copy = false;
};

/// The gameOfLife of the class Solution, or else the first, in whatever class or namespace.
CppEntry entry_of(const std::string& code) {
    static const std::regex landmark(
        R"([{}]|\b(?:(class|struct|namespace)\s{1,9}(\w{1,80})[^;(){}]{0,200}\{)"
        R"(|(gameOfLife|game_of_life|GameOfLife|gameoflife)\s{0,9}\(([^(){}]{1,200})\)))");
    std::optional<CppEntry> first;
    std::vector<std::smatch> open;
    for (std::sregex_iterator at(code.begin(), code.end(), landmark), end; at != end; ++at) {
        const std::smatch& match = *at;
        if (match.str().ends_with('{')) {
            open.push_back(match);
        } else if (match.str() == "}") {
            open.resize(std::max<std::size_t>(open.size(), 1) - 1);
        } else if (open.empty() || open.back()[1].matched) { // Else it is a call.
            std::string scope;
            for (const std::smatch& outer : open) {
                scope += "::" + outer.str(2);
            }
            const CppEntry entry{
                open.empty() || open.back()[1] == "namespace"
                    ? fmt::format("{}::{}(board)", scope, match.str(3))
                    : fmt::format("std::make_unique<{}>()->{}(board)", scope, match.str(3)),
                match.str(4).find('&') == std::string::npos};
            if (scope.ends_with("::Solution")) {
                return entry;
            }
            first = first.value_or(entry);
        }
    }
    return first.value_or(CppEntry());
}

void prepare_cpp(Workshop& shop) {
    const std::string compiler = tool({"g++", "clang++", "c++"}, "a C++ compiler");
    const auto [call, takes_copy] = entry_of(without_comments(shop.solver.source));
    shop.solver.takes_copy = takes_copy;
    shop.write("solution.cpp", shop.solver.source);
    shop.write("harness.cpp", harness_cxx);
    // For macOS, which lacks this favourite. The harness has included all that it would.
    create_directory(shop.folder.path() / "bits");
    shop.write("bits/stdc++.h", "");
    shop.command = {(shop.folder.path() / "solution.exe").string()};
    const CommandLine plain{compiler,
                            "-std=gnu++20",
                            "-w",
                            "-g1",
                            "-iquote",
                            shop.home,
                            "-idirafter",
                            ".",
                            "-D_GLIBCXX_ASSERTIONS",
                            "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_FAST",
                            "-DVIVACE_CALL=" + call,
                            "harness.cpp",
                            "-o",
                            "solution.exe"};
    CommandLine watched = plain;
    // Older sanitizers clash at random with the addresses that newer kernels give to a PIE.
    watched.insert(watched.end(),
                   {"-fsanitize=address,bounds,return", "-fno-sanitize-recover=all", "-no-pie"});
    shop.complaint = complaint_of(watched, shop.inside());
    // The sanitizer may be missing, or unable to start, as it is under `ulimit -v`.
    if (shop.complaint
            ? std::regex_search(*shop.complaint, std::regex("[-.b]l?(a|ub)san|fsanitize"))
            : complaint_of(shop.command, shop.inside()).has_value()) {
        shop.complaint = complaint_of(plain, shop.inside());
        shop.caveat =
            "AddressSanitizer is missing or cannot start, so only a vector's indices were "
            "checked against its bounds.";
    }
    // Errors in the call alone mean nothing to the user.
    if (shop.complaint && shop.complaint->find("VIVACE_CALL") != std::string::npos &&
        !std::regex_search(*shop.complaint, std::regex(R"(solution\.cpp[:\d]{1,20} error)"))) {
        shop.complaint =
            fmt::format("{},\nand make it public: void gameOfLife(vector<vector<int>>& "
                        "board)",
                        no_solution_found);
    }
}

struct Language {
    /// The first is the harness's own.
    std::vector<std::string_view> extensions;
    const char* telltale;
    void (*prepare)(Workshop&);
};

const Language& language_of(const std::string& source, const fs::path& file) {
    static const std::array<Language, 4> languages{{
        {{".py", ".py3"}, R"(^[ \t]{0,40}def \w)", prepare_python},
        {{".cpp", ".cc", ".cxx", ".c++", ".hpp", ".h"}, R"(vector ?<)", prepare_cpp},
        {{".java"}, R"(\bint ?\[\] ?\[\])", prepare_java},
        {{".js", ".mjs", ".cjs"}, R"(\bfunction\b|=>)", prepare_javascript},
    }};
    const std::string extension = detail::scan::lower_case(file.extension().string());
    const bool says_nothing = extension.empty() || extension == ".txt" || extension == ".md";
    const bool is_text = source.find('\0') == std::string::npos;
    for (const Language& language : languages) {
        if (says_nothing ? is_text && std::regex_search(source, by_line(language.telltale))
                         : std::ranges::count(language.extensions, extension) > 0) {
            return language;
        }
    }
    throw Error(fmt::format("{}: this is not a solution in C++, Python, Java or JavaScript; for a "
                            "program in another language, use `check_command`",
                            detail::printable(file.string())));
}

/// Cuts `message` short, calls the file what the user does, and quotes a line that is only named.
std::string in_users_terms(const std::string& message, const std::string& source,
                           const fs::path& file) {
    constexpr int most_lines = 16;
    constexpr std::size_t longest_line = 300;
    static const std::regex place(R"((?:\./)?\bsolution\.(?:py|cpp|java|js)(?=:)(?::(\d{1,9})$)?)");
    std::string text;
    int count = 0;
    for (std::string_view rest = message; count < most_lines && !rest.empty();) {
        std::string line(detail::scan::take_line(rest).substr(0, longest_line));
        if (line.starts_with("In file included from harness.cpp")) {
            continue;
        }
        if (std::smatch match; std::regex_search(line, match, place)) {
            std::string_view quoted;
            std::string_view code = source;
            for (int number = match[1].matched ? std::stoi(match[1]) : 0; number > 0; --number) {
                quoted = detail::scan::trim_left(detail::scan::take_line(code));
            }
            line = match.prefix().str() + file.string() +
                   (match[1].matched
                        ? fmt::format(":{}: {}", match.str(1), quoted.substr(0, longest_line))
                        : match.suffix().str());
        }
        text += (count++ == 0 ? "" : "\n") + line;
    }
    return text;
}

} // namespace

std::string_view python_harness() {
    return harness_py;
}

CheckReport check_source(std::string bytes, const fs::path& file, const CheckOptions& options) try {
    right_model(options); // Before the compiler's wait.
    const detail::Work compiling(options.progress);
    if (bytes.size() > longest_source) {
        throw Error(fmt::format("{}: it is over 1 MiB, which no solution's text is; for a program, "
                                "use `check_command`",
                                detail::printable(file.string())));
    }
    Workshop shop{{.run = {}, .source = as_typed(std::move(bytes))},
                  absolute(file).parent_path().string()};
    language_of(shop.solver.source, file).prepare(shop);
    shop.solver.run = [&](std::span<const Board> boards, double seconds,
                          const std::function<bool(Answer)>& take) {
        shop.write("boards.txt", to_json_lines(boards));
        platform::Process harness(shop.command, shop.inside());
        listen_to_harness(harness, boards.size(), seconds, take);
    };
    CheckReport report = shop.complaint ? CheckReport{.verdict = Verdict::does_not_compile,
                                                      .message = *shop.complaint}
                                        : judge(shop.solver, options);
    report.message = in_users_terms(report.message, shop.solver.source, file);
    if (report.verdict == Verdict::right) {
        report.hint = shop.caveat;
    }
    return report;
} catch (const std::system_error& failure) {
    throw Error(detail::printable(failure.what()));
}

} // namespace vivace::teach
