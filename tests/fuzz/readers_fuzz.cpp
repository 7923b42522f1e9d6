/// A libFuzzer target for the readers, the rule parser and rule files; `./dev fuzz SECONDS` runs
/// it.
///
/// Any input must be read, or refused with one printable line. What is read must come back the
/// same from every format that can hold it.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include <vivace/error.hpp>
#include <vivace/io.hpp>

#include "core/text/printable.hpp"
#include "core/topology.hpp"
#include "format/image/raster.hpp"
#include "format/streams.hpp"

namespace vivace::detail {
namespace {

constexpr std::uint64_t fuzz_memory = 4 << 20;

void require(bool holds, std::string_view what) {
    if (!holds) {
        std::cerr << "fuzz failure: " << what << '\n';
        std::abort();
    }
}

void require_printable(std::string_view message) {
    require(!message.empty() && printable(message) == message, message);
}

/// Nothing if the input is refused.
template <class Read>
auto attempt(Read read) -> std::optional<decltype(read())> {
    try {
        return read();
    } catch (const Error& error) {
        require_printable(error.what());
        return std::nullopt;
    }
}

void check_rule(std::string_view text) {
    const RuleOptions options{.memory = fuzz_memory};
    if (const auto parsed = attempt([&] { return parse_rule_and_grid(text, options); })) {
        const Grid grid = parsed->grid.value_or(Grid());
        const RuleAndGrid again = parse_rule_and_grid(parsed->rule.definition() + grid.to_string());
        require(again.rule == parsed->rule && again.grid.value_or(Grid()) == grid,
                "the canonical rule reads differently");
    }
}

void check_round_trip(const Pattern& pattern, Format format) {
    constexpr int largest_side = 300;
    const Rect box = pattern.bounds().value_or(Rect());
    if (box.width > largest_side || box.height > largest_side ||
        pattern.grid().width() > largest_side || pattern.grid().height() > largest_side ||
        why_unwritable(pattern, format)) {
        return;
    }
    const Pattern again =
        parse(vivace::to_string(pattern, format),
              {.rule = is_bare_matrix(format) ? std::optional(pattern.rule()) : std::nullopt,
               .keep_states = true});
    require(again.population() == pattern.population(), "a round trip changes the population");
    if (format == Format::rle || format == Format::mc) {
        require(again == pattern && again.generation() == pattern.generation(),
                "a round trip changes the pattern");
    }
}

void check_input(std::string_view input) {
    // The length picks the options, so that any pattern file is a seed as it stands.
    const auto format = static_cast<Format>(input.size() % format_names(false).size());
    check_rule(input);
    attempt([&] { return parse(input, {.memory = fuzz_memory, .rule = "345/2/4"}); });
    attempt([&] { return parse(input, {.format = format, .pick = 1, .memory = fuzz_memory}); });
    const ReadOptions options{.pick = input.size() % 3,
                              .memory = fuzz_memory,
                              .on_note = require_printable,
                              .keep_states = input.size() % 2 == 0};
    const ImageOptions image{.dither = input.size() % 2 == 0,
                             .invert = input.size() % 3 == 0,
                             .width = static_cast<std::int64_t>(input.size() % 50)};
    attempt([&] { return parse(input, {.memory = fuzz_memory, .image = image}); });
    exif_orientation(input);
    if (const auto pattern = attempt([&] { return parse(input, options); })) {
        check_round_trip(*pattern, format);
    }
}

} // namespace
} // namespace vivace::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    vivace::detail::check_input({reinterpret_cast<const char*>(data), size});
    return 0;
}
