#include "commands/soup.hpp"

#include <algorithm>

#include "analysis/soup/soup_source.hpp"
#include "commands/commands.hpp"
#include "format/pbm/pbm.hpp"
#include "frame/console.hpp"
#include "job/options/seed.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"
#include "options/output.hpp"

namespace vivace::cli {
namespace {

/// In the order of `Symmetry`.
constexpr std::array<std::string_view, 6> symmetry_names = {"C1", "C2", "C4", "D2", "D4", "D8"};

/// Holds only a band of rows at a time, so the soup may be larger than the memory.
void stream_pbm(const detail::SoupSource& source, const detail::PbmHeader& header, Output& output,
                const Arguments& arguments) {
    detail::Sink& sink = output.sink();
    const std::int64_t height = header.grid.height();
    const std::size_t row_bytes = detail::pbm_row_bytes(header.grid.width());
    Meter meter(arguments, "row");
    if (output.is_stream()) {
        meter.drop_guard();
    }
    sink.write(detail::format_pbm_header(header));
    std::string bytes;
    for (std::int64_t top = 0; top < height && row_bytes > 0; top += detail::word_bits) {
        if (!meter.update({top, height})) {
            throw Interrupted();
        }
        const detail::Bitmap band = source.rows(top, std::min(detail::word_bits, height - top));
        bytes.resize(row_bytes * band.height());
        for (std::int64_t y = 0; y < band.height(); ++y) {
            detail::pack_pbm_row(band.row(y), std::span(bytes).subspan(y * row_bytes, row_bytes));
        }
        sink.write(bytes);
    }
    sink.commit();
}

void make_soup(const Arguments& arguments) {
    constexpr std::int64_t widest_streamed = 1 << 24;

    const detail::Overrides changes = overrides(arguments);
    const auto [size, options] = soup_request(arguments);
    const Rule rule = changes.rule_for({});
    const Grid grid = changes.grid_for(Grid(size.width, size.height));

    Output output(arguments, Format::rle);
    output.check_holds(rule, grid);
    if (output.format() == Format::pbm && grid.is_board() && grid.width() == size.width &&
        grid.height() == size.height && size.width <= widest_streamed) {
        stream_pbm({size.width, size.height, options}, {.grid = grid, .rule = rule}, output,
                   arguments);
    } else {
        output.write(changes.apply(soup(size.width, size.height, options)));
    }
}

} // namespace

SoupRequest soup_request(const Arguments& arguments) {
    const detail::Size size = detail::parse_size("WxH", arguments.operands().front());
    const std::string symmetry = arguments.text("--symmetry").value_or("C1");
    SoupOptions options{.seed = arguments.text("--seed").value_or(""),
                        .density = arguments.real("--density", 0, 1).value_or(0.5),
                        .symmetry = static_cast<Symmetry>(
                            detail::parse_choice("--symmetry", symmetry, symmetry_names)),
                        .memory = universe_options(arguments).memory};
    if (size.width != size.height && detail::needs_square(options.symmetry)) {
        throw UsageError("--symmetry: " + symmetry + " needs a square board; give equal sides");
    }
    if (!arguments.has("--seed")) {
        options.seed = detail::random_seed();
        note("the seed is " + options.seed + "; give --seed " + options.seed +
             " for this soup again");
    }
    return {size, options};
}

Command soup_command() {
    const Option seed{.name = "--seed",
                      .value = "TEXT",
                      .help = "any text; the same seed always gives the same cells",
                      .fallback = "a new one, which is reported"};
    const Option density{.name = "--density",
                         .value = "D",
                         .help = "the chance that a cell is alive, from 0 to 1",
                         .fallback = "0.5"};
    const Option symmetry{.name = "--symmetry",
                          .value = "S",
                          .help = "none, a half turn, a quarter turn, or 1, 2 or 4 mirrors",
                          .fallback = "C1",
                          .choices = {symmetry_names.begin(), symmetry_names.end()}};
    Option rule = rule_option();
    rule.fallback = "B3/S23";
    Option edges = edges_option();
    edges.fallback = "dead";
    Option to = to_option();
    to.fallback = "from the output's extension, else rle";
    return {
        .name = "soup",
        .summary = "make a random board",
        .description = "Makes a random board. At 16x16, with the default density and symmetry, it "
                       "is the soup that Catagolue and 'vivace census' use for the seed.",
        .operand = {"WxH", Operand::Count::one, "the width and height, as in 640x480"},
        .groups = {{"Options",
                    {seed, density, symmetry, rule, rules_option(), edges, output_option(), to,
                     memory_option(), quiet_option()}}},
        .examples = {{"vivace soup 40x20 --to cells", "a small one, as a picture"},
                     {"vivace soup 65536x65536 --edges wrap --seed big -o big.pbm",
                      "four billion cells on a torus"},
                     {"vivace soup 16x16 --seed bench42 --edges none | vivace identify",
                      "what one soup of a census makes"}},
        .run = make_soup,
    };
}

} // namespace vivace::cli
