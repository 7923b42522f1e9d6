/// The planes of `Cells`.
#include "pattern/states.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"

namespace vivace::detail {
namespace {

bool has_state_bit(int state, std::size_t plane) {
    return ((static_cast<unsigned>(state) >> plane) & 1U) != 0;
}

} // namespace

int planes_for(int states) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(states, 2) - 1)));
}

Cells Cells::from_planes(std::vector<Cells> planes, std::optional<Cells> occupied) {
    while (planes.size() > 1 && planes.back().empty()) {
        planes.pop_back();
    }
    if (planes.size() <= 1) {
        return planes.empty() ? Cells() : std::move(planes.front());
    }
    if (!occupied) {
        occupied = Cells();
        for (const Cells& plane : planes) {
            occupied = *occupied | plane;
        }
    }
    occupied->planes_ = std::make_shared<std::vector<Cells>>(std::move(planes));
    return std::move(*occupied);
}

Cells Cells::occupied() const {
    Cells plain = *this;
    plain.planes_.reset();
    return plain;
}

Cells Cells::with_each_plane(const std::function<Cells(const Cells&)>& change) const {
    if (!planes_) {
        return change(*this);
    }
    std::vector<Cells> changed(planes_->size());
    std::ranges::transform(*planes_, changed.begin(), change);
    return from_planes(std::move(changed), change(occupied()));
}

void Cells::require_one_state() const {
    if (planes_) {
        throw Error("this takes only two states, but the pattern has more; rle and mc hold them");
    }
}

int Cells::state(const Integer& x, const Integer& y) const {
    int state = 0;
    for (std::size_t plane = 0; plane < planes().size(); ++plane) {
        state |= planes()[plane].get(x, y) ? 1 << plane : 0;
    }
    return state;
}

void Cells::set_state(const Integer& x, const Integer& y, int state) {
    if (!planes_ && state <= 1) {
        set(x, y, state == 1);
        return;
    }
    const auto old_planes = static_cast<std::size_t>(planes_for(this->state(x, y) + 1));
    const auto count = std::max<std::size_t>(planes().size(), planes_for(state + 1));
    const auto changed =
        planes_.use_count() == 1 && count == planes_->size()
            ? planes_
            : std::make_shared<std::vector<Cells>>(planes().begin(), planes().end());
    changed->resize(count);
    std::vector<std::function<void()>> writes;
    writes.reserve(count + 1);
    for (std::size_t plane = 0; plane < count; ++plane) {
        writes.push_back((*changed)[plane].prepare_set(x, y, has_state_bit(state, plane)));
    }
    writes.push_back(prepare_set(x, y, state != 0));
    for (const auto& write : writes) {
        write();
    }
    // The top plane may have lost its last cell.
    while (old_planes == count && changed->size() > 1 && changed->back().empty()) {
        changed->pop_back();
    }
    planes_ = changed->size() > 1 ? changed : nullptr;
}

void Cells::draw_states(const Viewport& viewport, std::span<std::uint8_t> pixels) const {
    // A state that most of a pixel's cells have wins the vote on each of its bits.
    std::vector<std::uint8_t> all(pixels.size());
    draw(viewport, all);
    std::vector<std::uint8_t> some(planes_ ? pixels.size() : 0);
    for (std::size_t plane = 0; planes_ && plane < planes_->size(); ++plane) {
        std::ranges::fill(some, 0);
        (*planes_)[plane].draw(viewport, some);
        for (std::size_t i = 0; i < pixels.size(); ++i) {
            pixels[i] |= 2 * some[i] > all[i] ? 1U << plane : 0;
        }
    }
    const int highest = viewport.level == 0 ? 255 : highest_state(*this);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        if (all[i] != 0 && (pixels[i] == 0 || std::cmp_greater(pixels[i], highest))) {
            pixels[i] = 1;
        }
    }
}

int highest_state(const Cells& cells) {
    const std::span<const Cells> planes = cells.planes();
    Cells leaders = planes.back();
    int state = leaders.empty() ? 0 : 1 << (planes.size() - 1);
    for (std::size_t plane = planes.size() - 1; plane-- > 0;) {
        if (Cells both = leaders & planes[plane]; !both.empty()) {
            leaders = std::move(both);
            state |= 1 << plane;
        }
    }
    return state;
}

void check_states(const Cells& cells, const Rule& rule) {
    if ((1 << cells.planes().size()) <= rule.states()) {
        return;
    }
    if (const int highest = highest_state(cells); highest >= rule.states()) {
        throw Error(
            fmt::format("the pattern has cells in state {}, but the states of {} end at {}; "
                        "use a rule with more states",
                        highest, quoted_excerpt(rule.to_string()), rule.states() - 1));
    }
}

Cells cells_in_state(const Cells& cells, int state) {
    const std::span<const Cells> planes = cells.planes();
    Cells found = state >> planes.size() == 0 ? cells.occupied() : Cells();
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
        found = has_state_bit(state, plane) ? found & planes[plane] : found - planes[plane];
    }
    return found;
}

Cells with_state(const Cells& occupied, int state) {
    std::vector<Cells> planes(planes_for(state + 1));
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
        planes[plane] = has_state_bit(state, plane) ? occupied.occupied() : Cells();
    }
    return Cells::from_planes(std::move(planes), occupied);
}

} // namespace vivace::detail
