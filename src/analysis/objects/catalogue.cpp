#include "analysis/objects/catalogue.hpp"

#include <limits>

#include "analysis/objects/separation.hpp"

namespace vivace::detail {

const Specimen& Catalogue::periodic(const Shape& shape) {
    if (const auto found = specimens_.find(shape); found != specimens_.end()) {
        return found->second;
    }
    Specimen specimen{shape, known_orbit(shape)};
    specimen.track = Track::of(shape_rule_, shape, specimen.orbit);
    for (Shape& object : separate(shape_rule_, shape, specimen.orbit)) {
        specimen.objects.push_back(index_of_object(anchored(std::move(object))));
    }
    return specimens_.emplace(shape, std::move(specimen)).first->second;
}

const Specimen* Catalogue::spaceship(const Shape& shape) {
    constexpr std::int64_t longest_period = 256;
    constexpr std::size_t most_cells = 2000;

    if (shape.size() > most_cells) {
        return nullptr;
    }
    if (const auto found = ships_.find(shape); found != ships_.end()) {
        return found->second;
    }
    const auto orbit = find_orbit(shape_rule_, shape, longest_period, (4 * shape.size()) + 48);
    return ships_[shape] = orbit && orbit->moves() ? &periodic(shape) : nullptr;
}

Orbit Catalogue::known_orbit(const Shape& shape) const {
    return find_orbit(shape_rule_, shape, std::numeric_limits<std::int64_t>::max(),
                      std::numeric_limits<std::size_t>::max())
        .value();
}

std::size_t Catalogue::index_of_object(const Shape& object) {
    if (const auto found = objects_.find(object); found != objects_.end()) {
        return found->second;
    }
    const auto [entry, is_new] =
        indices_.emplace(apgcode_of(shape_rule_, object, known_orbit(object)), apgcodes_.size());
    if (is_new) {
        apgcodes_.push_back(entry->first);
    }
    return objects_[object] = entry->second;
}

} // namespace vivace::detail
