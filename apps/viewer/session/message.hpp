/// A request as a route reads it, and a reply as a route gives it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include <vivace/geometry.hpp>
#include <vivace/progress.hpp>

#include "format/bytes/byte_reader.hpp"
#include "format/streams.hpp"

namespace vivace::viewer {

using nlohmann::json;

class Request {
public:
    /// Reads the line of fields, and leaves the rest until it is asked for.
    Request(detail::ByteReader bytes, ProgressCallback is_wanted);

    bool has(const char* key) const { return fields_.contains(key); }
    std::string text(const char* key) const { return fields_.at(key).get<std::string>(); }
    std::optional<std::string> optional(const char* key) const;
    Integer integer(const char* key) const { return Integer::parse(text(key)); }
    /// From `x`, `y`, `width` and `height`.
    Rect area() const;
    /// From those and `level`.
    Viewport viewport() const;

    /// The next `size` bytes, or all the rest. The reader stops once the request is not wanted.
    detail::ByteReader bytes(std::optional<std::uint64_t> size = {});
    std::uint64_t bytes_left() const { return bytes_.remaining().value_or(0); }
    /// The rest, whose size the caller has checked.
    std::string take_text();

    /// False once the sender has gone. `check_limits` throws then, unless a job has its own
    /// callback.
    bool is_wanted() const { return is_wanted_({}); }

private:
    json fields_;
    detail::ByteReader bytes_;
    ProgressCallback is_wanted_;
};

struct Reply {
    json fields = json::object();
    /// The `parts` give this many bytes to follow the fields.
    std::uint64_t size = 0;
    std::vector<std::function<void(detail::Sink&)>> parts{};

    /// Adds a string or a vector of bytes to those.
    template <class Bytes>
    void attach(Bytes bytes) {
        size += bytes.size();
        parts.emplace_back([bytes = std::move(bytes)](detail::Sink& sink) {
            sink.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        });
    }
};

json json_of(const Rect& rect);

} // namespace vivace::viewer
