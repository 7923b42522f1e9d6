#include "commands/soup.hpp"

#include "analysis/soup/soup_source.hpp"
#include "board_io.hpp"
#include "commands.hpp"
#include "options/options.hpp"
#include "world.hpp"

namespace vivace::mpi {

void make_soup(const cli::Arguments& arguments) {
    const Resources resources = resources_for(arguments);
    const detail::Overrides changes = cli::overrides(arguments);
    cli::SoupRequest request = cli::soup_request(arguments);
    request.options.seed = broadcast(request.options.seed); // Each rank may have picked its own.
    const detail::Size size = request.size;

    Band band;
    together([&] {
        if (!request.fills_board()) {
            throw cli::UsageError("--symmetry: Catagolue's symmetric soups lie on the unbounded "
                                  "plane; make them with 'vivace soup'");
        }
        const Grid grid =
            splittable(changes.rule_for({}), changes.grid_for(Grid(size.width, size.height)));
        if (grid.width() != size.width || grid.height() != size.height) {
            throw cli::UsageError("--rule: under vivace-mpi a soup must fill its grid; give both "
                                  "the same size");
        }
        check_band_fits(grid, resources.memory);
        band.header = {.grid = grid, .rule = changes.rule_for({})};
    });
    BandOutput output(arguments, Format::rle, band.header, resources.memory);
    together([&] {
        const detail::SoupSource source(size.width, size.height, request.options);
        band.cells = detail::Cells(source.rows(band.rows().first, band.rows().count));
    });
    output.write(band);
}

} // namespace vivace::mpi
