#include <vivace/universe.hpp>

namespace vivace {

Pattern Pattern::advanced(const Integer& generations) const {
    Universe universe(*this);
    universe.advance(generations);
    return universe.snapshot();
}

} // namespace vivace
