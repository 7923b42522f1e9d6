#include "frame/json.hpp"

#include <fmt/core.h>

#include "core/text/printable.hpp"

namespace vivace::cli {
namespace {

std::string json_string(std::string_view text) {
    std::string json = "\"";
    while (!text.empty()) {
        const std::size_t length = detail::utf8_length(text);
        const auto first = static_cast<unsigned char>(text.front());
        if (first < 0x20 || first == 0x7f) {
            json += fmt::format("\\u{:04x}", first);
        } else if (length == 0) {
            json += "\\ufffd";
        } else if (first == 0xc2 && static_cast<unsigned char>(text[1]) < 0xa0) {
            // JSON allows these controls, but a terminal would obey them.
            json += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[1]));
        } else {
            json += first == '"' || first == '\\' ? "\\" : "";
            json += text.substr(0, length);
        }
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return json + '"';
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
