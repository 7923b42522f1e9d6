/// When exactly a soup settled, once it is known into what.
///
/// The ash, run backwards, predicts the population at every generation. The soup is run again, and
/// compared with that over ever longer stretches before the end, to find the last generation that
/// differs. The cells cannot have settled before that, and nearly always they do so at once.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "analysis/census/soup_run.hpp"

namespace vivace::detail {

/// The generations from which each is periodic.
struct Settling {
    std::int64_t population_from = 0;
    std::int64_t cells_from = 0;
};

/// `soup` is `ash` at generation `proved_at`. What `run` held is lost.
Settling find_settling(SoupRun& run, const Shape& soup, const Ash& ash, std::int64_t proved_at);

/// Catagolue's labels, such as `methuselah_25k`, for the soup that has just settled in `run`. What
/// `run` held may be lost.
std::vector<std::string> whole_soup_labels(SoupRun& run, const std::function<Shape()>& soup);

} // namespace vivace::detail
