#include "support/oracle.hpp"

namespace vivace::test {

Pattern advanced(const Pattern& pattern, const Integer& generations,
                 const UniverseOptions& options) {
    Universe universe(pattern, options);
    universe.advance(generations);
    return universe.snapshot();
}

} // namespace vivace::test
