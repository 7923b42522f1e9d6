#include "frame/json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/text/printable.hpp"

namespace vivace::cli {
namespace {

std::string json_string(std::string_view text) {
    // JSON allows characters that a terminal would obey, such as U+009B and U+202E.
    const bool only_ascii = detail::printable(text) != text;
    return nlohmann::json(text).dump(-1, ' ', only_ascii, nlohmann::json::error_handler_t::replace);
}

} // namespace

JsonObject& JsonObject::text(std::string_view key, std::string_view value) {
    return raw(key, json_string(value));
}

JsonObject& JsonObject::integer(std::string_view key, const Integer& value) {
    return raw(key, value.to_string());
}

JsonObject& JsonObject::real(std::string_view key, double value) {
    return raw(key, fmt::format("{:.6f}", value));
}

JsonObject& JsonObject::boolean(std::string_view key, bool value) {
    return raw(key, value ? "true" : "false");
}

JsonObject& JsonObject::object(std::string_view key, const JsonObject& value) {
    return raw(key, value.to_string());
}

JsonObject& JsonObject::raw(std::string_view key, std::string_view json) {
    members_ += members_.empty() ? "" : ",";
    members_ += json_string(key) + ':';
    members_ += json;
    return *this;
}

} // namespace vivace::cli
