#include "frame/command.hpp"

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

} // namespace vivace::cli
