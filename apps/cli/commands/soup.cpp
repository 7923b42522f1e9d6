#include "commands/soup.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "analysis/soup/soup_source.hpp"
#include "commands/commands.hpp"
#include "frame/console.hpp"
#include "job/raw_board.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"
#include "options/output.hpp"

namespace vivace::cli {
namespace {

/// Holds only a band of rows at a time, so the soup may be larger than the memory.
void stream_pbm(const detail::SoupSource& source, const detail::PbmHeader& header, Output& output,
                const Arguments& arguments) {
    detail::Sink& sink = output.sink();
    const std::int64_t height = header.grid.height();
    Meter meter(arguments, "row");
    if (output.is_stream()) {
        meter.drop_guard();
    }
    sink.write(detail::format_pbm_header(header));
    detail::RowWriter writer(sink, header.grid.width());
    for (std::int64_t top = 0; top < height && header.grid.width() > 0; top += detail::word_bits) {
        if (!meter.update({top, height})) {
            throw Interrupted();
        }
        writer.add(source.rows(top, std::min(detail::word_bits, height - top)));
    }
    writer.flush();
    sink.commit();
}

void make_soup(const Arguments& arguments) {
    constexpr std::int64_t widest_streamed = 1 << 24;

    const detail::Overrides changes = overrides(arguments);
    const SoupRequest request = soup_request(arguments);
    const auto& [size, options] = request;
    const Rule rule = changes.rule_for({});
    const Grid grid =
        changes.grid_for(request.fills_board() ? Grid(size.width, size.height) : Grid());

    Output output(arguments, Format::rle);
    output.check_holds(rule, grid);
    if (output.format() == Format::pbm && request.fills_board() && grid.is_board() &&
        grid.width() == size.width && grid.height() == size.height &&
        size.width <= widest_streamed) {
        stream_pbm({size.width, size.height, options}, {.grid = grid, .rule = rule}, output,
                   arguments);
    } else {
        SoupOptions under_rule = options;
        under_rule.rule = rule;
        output.write(changes.apply(soup(size.width, size.height, under_rule)));
    }
}

} // namespace

double soup_density(const Arguments& arguments) {
    return arguments.real("--density", 0, 1).value_or(0.5);
}

detail::SoupSymmetry soup_symmetry(const Arguments& arguments, detail::Size size) {
    return as_usage([&] {
        const auto symmetry = detail::parse_symmetry(arguments.text("--symmetry").value_or("C1"));
        detail::check_symmetry(symmetry, size.width, size.height);
        return symmetry;
    });
}

std::string seed_for(const Arguments& arguments, std::string_view thing) {
    if (const auto given = arguments.text("--seed")) {
        return *given;
    }
    // Only letters, so that a soup's number behind it is plain to see.
    std::random_device device;
    std::string seed(12, ' ');
    std::ranges::generate(seed, [&] { return static_cast<char>('a' + (device() % 26)); });
    note(fmt::format("the seed is {0}; give --seed {0} for this {1} again", seed, thing));
    return seed;
}

SoupRequest soup_request(const Arguments& arguments) {
    const detail::Size size = detail::parse_size("WxH", arguments.operands().front());
    const auto [symmetry, inflations] = soup_symmetry(arguments, size);
    SoupOptions options{.density = soup_density(arguments),
                        .symmetry = symmetry,
                        .memory = universe_options(arguments).memory,
                        .inflations = inflations};
    if (arguments.text("--edges").value_or("none") != "none" &&
        !detail::SoupSymmetry{symmetry, inflations}.fills_board()) {
        throw UsageError("--edges: Catagolue's symmetric soups lie on the unbounded plane; for a "
                         "board, choose a --symmetry from C1 to D8");
    }
    options.seed = seed_for(arguments, "soup");
    return {size, options};
}

Command soup_command() {
    const Option seed{.name = "--seed",
                      .value = "TEXT",
                      .help = "any text; the same seed always gives the same cells",
                      .fallback = "a new one, which is reported"};
    Option rule = rule_option;
    rule.fallback = "B3/S23";
    Option edges = edges_option;
    edges.fallback = "dead";
    Option to = to_option();
    to.fallback = "from the output's extension, else rle";
    return {
        .name = "soup",
        .summary = "make a random board",
        .description = "Makes a random board. At 16x16, with the default density, it "
                       "is the soup that Catagolue and 'vivace census' use for the seed.",
        .operand = {"WxH", Operand::Count::one, "the width and height, as in 640x480"},
        .groups = {{"Options",
                    {seed, density_option, symmetry_option, rule, rules_option, edges,
                     output_option, to, memory_option, quiet_option}}},
        .examples = {{"vivace soup 40x20 --to cells", "a small one, as a picture"},
                     {"vivace soup 65536x65536 --edges wrap --seed big -o big.pbm",
                      "four billion cells on a torus"},
                     {"vivace soup 16x16 --seed bench42 --edges none | vivace identify",
                      "what one soup of a census makes"},
                     {"vivace soup 16x16 --symmetry D8_1 --seed mine7",
                      "one of Catagolue's symmetric soups"}},
        .run = make_soup,
    };
}

} // namespace vivace::cli
