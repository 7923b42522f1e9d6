#include "engine/dense/generations.hpp"

#include <utility>

#include "core/rule/forms.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {

std::size_t count_planes(int states) {
    return states == 2 ? 1 : first_state_plane + planes_for(states);
}

CompiledRule compile_live_part(const Rule& rule, Triples triples) {
    const auto* const form = form_of<GenerationsRule>(rule);
    return form != nullptr ? CompiledRule(form->live, triples)
                           : CompiledRule(TwoStateRule(rule), triples);
}

std::vector<Bitmap> split_into_planes(Cells&& cells, const Rect& area, int states) {
    std::vector<Bitmap> planes(count_planes(states));
    if (states == 2) {
        planes[live_plane] = std::move(cells).take_bitmap(area);
        return planes;
    }
    planes[live_plane] = cells_in_state(cells, 1).take_bitmap(area);
    planes[occupied_plane] = cells.occupied().take_bitmap(area);
    for (std::size_t bit = 0; first_state_plane + bit < planes.size(); ++bit) {
        planes[first_state_plane + bit] =
            (bit < cells.planes().size() ? Cells(cells.planes()[bit]) : Cells()).take_bitmap(area);
    }
    return planes;
}

Cells join_planes(std::vector<Bitmap> planes) {
    if (planes.size() == 1) {
        return Cells(std::move(planes[live_plane]));
    }
    std::vector<Cells> bits(planes.size() - first_state_plane);
    for (std::size_t bit = 0; bit < bits.size(); ++bit) {
        bits[bit] = Cells(std::move(planes[first_state_plane + bit]));
    }
    return Cells::from_planes(std::move(bits), Cells(std::move(planes[occupied_plane])));
}

} // namespace vivace::detail
