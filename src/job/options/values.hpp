/// Reading what people type: counts, sizes and names. Each parser takes `what`, the place that its
/// messages name (such as `--size`), and throws `UsageError`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <vivace/error.hpp>
#include <vivace/integer.hpp>

#include "core/text/commas.hpp"
#include "core/text/phrases.hpp"

namespace vivace::detail {

/// The request makes no sense as it was put, as opposed to bad input or a failure on the way.
class UsageError : public Error {
public:
    using Error::Error;
};

struct Size {
    std::int64_t width = 0;
    std::int64_t height = 0;
};

/// A whole number from 0 up: `1000`, `1,000`, `1e6`, `2^100`.
Integer parse_count(std::string_view what, std::string_view text);
std::int64_t parse_whole(std::string_view what, std::string_view text, std::int64_t least,
                         std::int64_t most);
double parse_real(std::string_view what, std::string_view text, double least, double most);
/// `2G`, `1.5GiB`, `512 MB` or plain bytes. Units are powers of 1024.
std::uint64_t parse_bytes(std::string_view what, std::string_view text);
/// `640x480`, or `64` for a square. Either side may be 0.
Size parse_size(std::string_view what, std::string_view text);
/// The index of `text` in `choices`, whatever its case.
std::size_t parse_choice(std::string_view what, std::string_view text,
                         std::span<const std::string_view> choices);

} // namespace vivace::detail
