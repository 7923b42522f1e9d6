#include "frame/json.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/text/json.hpp"
#include "core/text/printable.hpp"

namespace vivace::cli {
namespace {

using detail::written_json;

std::string json_string(std::string_view text) {
    std::string valid;
    while (!text.empty()) {
        const std::size_t length = detail::utf8_length(text);
        valid += length > 0 ? text.substr(0, length) : "\uFFFD";
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    const auto write = [&](auto& writer) { writer.String(valid.c_str(), valid.size()); };
    // JSON allows characters that a terminal would obey, such as U+009B and U+202E.
    return detail::printable(valid) == valid ? written_json(write)
                                             : written_json<rapidjson::ASCII<>>(write);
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
    members_.emplace_back(key, json);
    return *this;
}

std::string JsonObject::to_string() const {
    return written_json([&](auto& writer) {
        writer.StartObject();
        for (const auto& [key, json] : members_) {
            writer.Key(key.data(), key.size());
            writer.RawValue(json.data(), json.size(), rapidjson::kObjectType);
        }
        writer.EndObject();
    });
}

std::string json_list(const std::vector<std::string>& items) {
    return written_json([&](auto& writer) {
        writer.StartArray();
        for (const std::string& json : items) {
            writer.RawValue(json.data(), json.size(), rapidjson::kObjectType);
        }
        writer.EndArray();
    });
}

} // namespace vivace::cli
