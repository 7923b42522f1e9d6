#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vivace/integer.hpp>

namespace vivace::cli {

/// Builds a JSON object on one line, its keys in the order given. Integers may be of any size.
///
///     print_line(JsonObject().text("kind", "oscillator").integer("period", 2).to_string());
class JsonObject {
public:
    /// Broken UTF-8 becomes U+FFFD.
    JsonObject& text(std::string_view key, std::string_view value);
    JsonObject& integer(std::string_view key, const Integer& value);
    /// With six decimals. `value` is finite.
    JsonObject& real(std::string_view key, double value);
    JsonObject& boolean(std::string_view key, bool value);
    JsonObject& object(std::string_view key, const JsonObject& value);
    /// `json` goes in as it is.
    JsonObject& raw(std::string_view key, std::string_view json);

    std::string to_string() const;

private:
    std::vector<std::pair<std::string, std::string>> members_;
};

/// Each item is JSON already.
std::string json_list(const std::vector<std::string>& items);

} // namespace vivace::cli
