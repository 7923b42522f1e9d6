#include "analysis/objects/catalogue.hpp"

#include "analysis/objects/names.hpp"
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
        count_bytes(object, sizeof(Specimen::Part));
        specimen.parts.push_back(part_of(std::move(object)));
    }
    count_bytes(shape, sizeof(Shape));
    count_bytes(specimen.shape, sizeof(Specimen));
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
    count_bytes(shape, sizeof(decltype(ships_)::value_type));
    return ships_[shape] = orbit && orbit->moves() ? &periodic(shape) : nullptr;
}

void Catalogue::forget_shapes() {
    ships_.clear();
    specimens_.clear();
    objects_.clear();
    bytes_ = 0;
}

Specimen::Part Catalogue::part_of(Shape object) {
    const Shape key = anchored(object);
    auto known = objects_.find(key);
    if (known == objects_.end()) {
        const Orbit orbit = find_orbit(shape_rule_, key).value();
        const auto [entry, is_new] =
            indices_.emplace(apgcode_of(shape_rule_, key, orbit), apgcodes_.size());
        if (is_new) {
            apgcodes_.push_back(entry->first);
        }
        const auto remember = [&, part = Specimen::Part{{}, orbit, entry->second}](Shape phase) {
            count_bytes(phase, sizeof(*known));
            return objects_.emplace(std::move(phase), part).first;
        };
        // A small object is soon met in its other phases, each as dear to name as this one.
        if (constexpr std::int64_t few_cells = 20'000;
            std::ssize(key) <= few_cells / orbit.period) {
            const std::int64_t stride = shape_rule_.background_period();
            Shape phase = key;
            for (std::int64_t generation = stride; generation < orbit.period;
                 generation += stride) {
                phase = shape_rule_.advanced(std::move(phase), stride);
                remember(anchored(phase));
            }
        }
        known = remember(key);
    }
    return {std::move(object), known->second.orbit, known->second.apgcode};
}

} // namespace vivace::detail
