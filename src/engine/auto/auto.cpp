#include "engine/auto/auto.hpp"

#include "engine/auto/cycle_skipper.hpp"
#include "engine/dense/dense.hpp"
#include "engine/sparse/sparse.hpp"

namespace vivace::detail {

std::unique_ptr<Stepper> make_auto_stepper(Cells cells, const Setup& setup) {
    if (!setup.grid.is_board()) {
        return make_sparse_stepper(std::move(cells), setup);
    }
    const double board_bytes = Bitmap::bytes_needed(setup.grid.width(), setup.grid.height());
    if (2.25 * board_bytes > static_cast<double>(setup.memory)) {
        return make_dense_stepper(std::move(cells), setup);
    }
    Setup beside_a_copy = setup;
    beside_a_copy.memory -= static_cast<std::uint64_t>(board_bytes);
    return skip_cycles(make_dense_stepper(std::move(cells), beside_a_copy));
}

} // namespace vivace::detail
