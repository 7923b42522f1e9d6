#include "analysis/objects/catalogue.hpp"

#include "analysis/objects/separation.hpp"
#include "core/work.hpp"

namespace vivace::detail {

const Specimen& Catalogue::periodic(const Shape& shape) {
    if (const auto found = specimens_.find(shape); found != specimens_.end()) {
        return found->second;
    }
    Specimen specimen{shape, find_orbit(shape_rule_, shape).value()};
    specimen.track = track_of(shape_rule_, shape, specimen.orbit);
    for (Shape& object : separate(shape_rule_, shape, specimen.orbit)) {
        check_limits();
        const auto [index, orbit] = known_object(anchored(object));
        specimen.objects.push_back(index);
        specimen.parts.push_back({std::move(object), orbit});
    }
    count_bytes(shape, 4);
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
    count_bytes(shape, 1);
    return ships_[shape] = orbit && orbit->moves() ? &periodic(shape) : nullptr;
}

void Catalogue::forget_shapes() {
    ships_.clear();
    specimens_.clear();
    objects_.clear();
    bytes_ = 0;
}

void Catalogue::count_bytes(const Shape& shape, std::uint64_t copies) {
    constexpr std::uint64_t bytes_per_entry = 100;
    bytes_ += copies * (bytes_per_entry + (shape.size() * sizeof(Point)));
}

Catalogue::KnownObject Catalogue::known_object(const Shape& object) {
    if (const auto found = objects_.find(object); found != objects_.end()) {
        return found->second;
    }
    const Orbit orbit = find_orbit(shape_rule_, object).value();
    const auto [entry, is_new] =
        indices_.emplace(apgcode_of(shape_rule_, object, orbit), apgcodes_.size());
    if (is_new) {
        apgcodes_.push_back(entry->first);
    }
    return objects_[object] = {entry->second, orbit};
}

} // namespace vivace::detail
