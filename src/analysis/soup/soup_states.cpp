#include "analysis/soup/soup_states.hpp"

#include "pattern/states.hpp"

namespace vivace::detail {

Cells with_random_states(const Cells& live, int states,
                         const std::function<Cells(int plane)>& coin_flips) {
    std::vector<Cells> planes(planes_for(states));
    Cells at_limit = live; // Their bits so far are those of the highest state.
    Cells still_zero = live;
    for (int plane = planes_for(states) - 1; plane >= 0; --plane) {
        planes[plane] = live & coin_flips(plane);
        if (((states - 1) >> plane) % 2 == 1) {
            at_limit = at_limit & planes[plane];
        } else {
            planes[plane] = planes[plane] - at_limit;
        }
        still_zero = still_zero - planes[plane];
    }
    planes.front() = planes.front() | still_zero;
    return Cells::from_planes(std::move(planes), live);
}

} // namespace vivace::detail
