#include "viewer/session/message.hpp"

#include <algorithm>

#include <vivace/error.hpp>

#include "core/work.hpp"
#include "job/options/values.hpp"
#include "viewer/session/api.hpp"

namespace vivace::viewer {
namespace {

constexpr std::int64_t longest_view_side = 4096;
constexpr std::int64_t deepest_view_level = 400'000; // Past the largest `Integer` that parses.

json take_fields(detail::ByteReader& bytes) {
    for (std::size_t wanted = 1024; wanted <= longest_fields; wanted *= 4) {
        const std::string_view start = bytes.peek(wanted);
        if (const std::size_t end = start.find('\n'); end != std::string_view::npos) {
            json fields = json::parse(start.substr(0, end));
            bytes.skip(end + 1);
            return fields;
        }
    }
    throw Error("a request must start with a line of JSON");
}

} // namespace

Request::Request(detail::ByteReader bytes, ProgressCallback is_wanted)
    : bytes_(std::move(bytes)), is_wanted_(std::move(is_wanted)) {
    fields_ = take_fields(bytes_);
}

std::optional<std::string> Request::optional(const char* key) const {
    return has(key) ? std::optional(text(key)) : std::nullopt;
}

Rect Request::area() const {
    Rect area{integer("x"), integer("y"), integer("width"), integer("height")};
    if (area.width < 1 || area.height < 1) {
        throw Error("a selection must be at least one cell wide and high");
    }
    return area;
}

Viewport Request::viewport() const {
    const auto whole = [&](const char* key, std::int64_t most) {
        return static_cast<std::int32_t>(detail::parse_whole(key, text(key), 0, most));
    };
    return {integer("x"), integer("y"), whole("width", longest_view_side),
            whole("height", longest_view_side),
            static_cast<std::uint32_t>(whole("level", deepest_view_level))};
}

detail::ByteReader Request::bytes(std::optional<std::uint64_t> size) {
    const std::uint64_t total = std::min(size.value_or(bytes_left()), bytes_left());
    const auto fill = [this, left = total](std::span<char> buffer) mutable {
        detail::check_limits();
        const auto wanted = static_cast<std::size_t>(
            std::min<std::uint64_t>({left, buffer.size(), detail::ByteReader::chunk_size}));
        const std::size_t got = bytes_.peek(wanted).copy(buffer.data(), wanted);
        bytes_.skip(got);
        left -= got;
        return got;
    };
    return detail::ByteReader(fill, total);
}

std::string Request::take_text() {
    std::string text(bytes_.peek(static_cast<std::size_t>(bytes_left())));
    bytes_.skip(text.size());
    return text;
}

json json_of(const Rect& rect) {
    return {{"x", rect.x.to_string()},
            {"y", rect.y.to_string()},
            {"width", rect.width.to_string()},
            {"height", rect.height.to_string()}};
}

} // namespace vivace::viewer
