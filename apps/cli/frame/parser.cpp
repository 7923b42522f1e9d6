// The only file that includes CLI11, which is slow to compile. CLI11 splits the words; values stay
// text, because its conversions turn -1 into 2^64 - 1, 010 into 8 and [[0,1]] into a list.
#include <algorithm>
#include <array>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include "core/text/printable.hpp"
#include "frame/command.hpp"

namespace vivace::cli {
namespace {

void declare(CLI::App& app, const Option& option) {
    const std::string names = option.letter == 0
                                  ? std::string(option.name)
                                  : fmt::format("-{},{}", option.letter, option.name);
    if (option.value.empty()) {
        app.add_flag(names)->disable_flag_override();
    } else {
        app.add_option(names)
            ->type_name(std::string(option.value))
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    }
}

/// bgolly's words, and ours for them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 14> bgolly_words{{
    {"-m", "--until"},
    {"-i", "--every"},
    {"--stepsize", "--every"},
    {"-r", "--rule"},
    {"-a", "--engine"},
    {"--algorithm", "--engine"},
    {"-M", "--memory"},
    {"--maxmemory", "--memory"},
    {"-T", "--time-limit"},
    {"--maxtime", "--time-limit"},
    {"-2", "--doubling"},
    {"--exponential", "--doubling"},
    {"hashlife", "hash"},
    {"quicklife", "sparse"},
}};

/// Ours for `word`, if that is bgolly's and ours is one of `ours`.
std::optional<std::string_view> from_bgolly(std::string_view word,
                                            std::span<const std::string_view> ours) {
    for (const auto& [theirs, own] : bgolly_words) {
        if (word == theirs && std::ranges::find(ours, own) != ours.end()) {
            return own;
        }
    }
    return std::nullopt;
}

[[noreturn]] void refuse_unknown(const std::string& word, const std::vector<Option>& options,
                                 const std::string& title) {
    std::vector<std::string_view> names(options.size());
    std::ranges::transform(options, names.begin(), &Option::name);
    const std::string name = word.substr(0, word.find('='));
    if (const auto own = from_bgolly(name.starts_with("--") ? name : name.substr(0, 2), names)) {
        throw UsageError(fmt::format("{}: unknown option {}; what bgolly calls that is {} here",
                                     title, detail::quoted_excerpt(name), *own));
    }
    const auto nearest = detail::nearest_word(name, names);
    throw UsageError(fmt::format("{}: unknown option {}; {}", title, detail::quoted_excerpt(name),
                                 nearest ? fmt::format("did you mean {}?", *nearest)
                                         : fmt::format("'{} --help' lists the options", title)));
}

/// The words that no option took, which must not look like options themselves.
std::vector<std::string> operands_among(const std::vector<std::string>& words,
                                        const std::vector<Option>& options,
                                        const std::string& title) {
    std::vector<std::string> operands;
    bool options_ended = false;
    for (const std::string& word : words) {
        if (options_ended || word.size() < 2 || word[0] != '-') {
            operands.push_back(word);
        } else if (word == "--") {
            options_ended = true;
        } else {
            refuse_unknown(word, options, title);
        }
    }
    return operands;
}

void check_count(const std::vector<std::string>& operands, const Operand& operand,
                 const std::string& title) {
    using enum Operand::Count;
    if ((operand.count == one || operand.count == one_or_two) && operands.empty()) {
        throw UsageError(
            fmt::format("{0}: {1} is missing; '{0} --help' has examples", title, operand.name));
    }
    if (const std::size_t most = operand.count == none ? 0 : 2;
        (operand.count == none || operand.count == one_or_two) && operands.size() > most) {
        throw UsageError(fmt::format("{0}: unexpected {1}; '{0} --help' lists the options", title,
                                     detail::quoted_excerpt(operands[most])));
    }
    if (operand.count != any && operand.count != one_or_two && operands.size() > 1) {
        const std::string fix =
            operands[0].starts_with('[') ? "put the whole matrix in quotes"
            : operands[1].find_first_not_of("0123456789") == std::string::npos &&
                    operand.name == "SOURCE"
                ? "to advance it, write -n " + operands[1]
                : fmt::format("'{} --help' has examples", title);
        throw UsageError(fmt::format("{}: it takes one {}, and {} is a second; {}", title,
                                     operand.name, detail::quoted_excerpt(operands[1]), fix));
    }
}

std::string checked_value(const Option& option, const std::string& typed) {
    if (option.value == "FILE" && typed.empty()) {
        throw UsageError(fmt::format("{}: the name is empty; give a file", option.name));
    }
    if (option.choices.empty()) {
        return typed;
    }
    if (const auto own = from_bgolly(detail::name_key(typed), option.choices)) {
        throw UsageError(fmt::format(
            "{0}: {1} is not one of {2}; what bgolly calls that is {0} {3} here", option.name,
            detail::quoted_excerpt(typed), detail::list_in_words(option.choices), *own));
    }
    return std::string(option.choices[detail::parse_choice(option.name, typed, option.choices)]);
}

} // namespace

Arguments parse_arguments(const Command& command, const std::string& title,
                          std::span<const std::string> words) {
    const std::vector<Option> options = command.options();
    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    for (const Option& option : options) {
        declare(app, option);
    }
    try {
        app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::ParseError& error) {
        // With these declarations there are two ways to fail, and CLI11 words both obscurely.
        const bool lacks_value = std::string_view(error.what()).ends_with("missing");
        const std::string cause =
            lacks_value ? words.back() + " needs a value" : "a flag such as --quiet takes no value";
        throw UsageError(fmt::format("{0}: {1}; '{0} --help' has examples", title, cause));
    }
    if (app.count("--help") > 0) {
        return {{}, {{"--help", ""}}};
    }

    std::vector<std::string> operands = operands_among(app.remaining(), options, title);
    check_count(operands, command.operand, title);
    Arguments::Values values;
    if (std::ranges::count(app.remaining(), "--") > 0) {
        values["--"] = "";
    }
    for (const Option& option : options) {
        const std::string name(option.name);
        if (const auto& typed = app.get_option(name)->results(); !typed.empty()) {
            values[name] = checked_value(option, typed.back());
        } else if (option.required) {
            throw UsageError(fmt::format("{0}: {1} {2} is missing; '{0} --help' has examples",
                                         title, name, option.value));
        }
    }
    return {std::move(operands), std::move(values)};
}

} // namespace vivace::cli
