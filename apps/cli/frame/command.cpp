#include "frame/command.hpp"

#include <algorithm>

#include "core/text/scan.hpp"

namespace vivace::cli {

std::optional<std::string> Arguments::text(std::string_view option) const {
    const auto found = values_.find(option);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Integer> Arguments::count(std::string_view option) const {
    const auto typed = text(option);
    return typed ? std::optional(detail::parse_count(option, *typed)) : std::nullopt;
}

std::optional<std::int64_t> Arguments::whole(std::string_view option, std::int64_t least,
                                             std::int64_t most) const {
    const auto typed = text(option);
    return typed ? std::optional(detail::parse_whole(option, *typed, least, most)) : std::nullopt;
}

std::optional<double> Arguments::real(std::string_view option, double least, double most) const {
    const auto typed = text(option);
    return typed ? std::optional(detail::parse_real(option, *typed, least, most)) : std::nullopt;
}

std::optional<double> Arguments::seconds(std::string_view option) const {
    try {
        return real(option, 0, 1e9);
    } catch (const UsageError& error) {
        throw UsageError(std::string(error.what()) + "; it counts seconds");
    }
}

std::optional<std::vector<Integer>>
Arguments::integers(std::string_view option, std::ptrdiff_t count, std::string_view wanted) const {
    const auto typed = text(option);
    if (!typed) {
        return std::nullopt;
    }
    try {
        if (std::ranges::count(*typed, ',') != count - 1 || typed->ends_with(',')) {
            throw Error("give " + std::string(wanted));
        }
        std::vector<Integer> numbers(count);
        std::string_view rest = *typed;
        for (Integer& number : numbers) {
            number = Integer::parse(detail::scan::trim(detail::scan::take(rest, rest.find(','))));
            detail::scan::take(rest, 1);
        }
        return numbers;
    } catch (const Error& error) {
        throw UsageError(std::string(option) + ": " + error.what());
    }
}

std::vector<Option> Command::options() const {
    std::vector<Option> all{{.name = "--help", .letter = 'h', .help = "show the help"}};
    for (const OptionGroup& group : groups) {
        all.insert(all.end(), group.options.begin(), group.options.end());
    }
    return all;
}

} // namespace vivace::cli
