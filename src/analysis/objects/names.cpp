#include "analysis/objects/names.hpp"

#include <algorithm>

#include "analysis/objects/orbit.hpp"
#include "format/apgcode/apgcode.hpp"
#include "format/names/objects.hpp"

namespace vivace::detail {
namespace {

bool runs_as_in_life(const ShapeRule& shape_rule, std::string_view apgcode) {
    static const ShapeRule life{Rule()};
    if (shape_rule.rule() == life.rule()) {
        return true;
    }
    Shape shape = list_cells(decode_apgcode(apgcode)).value();
    const std::int64_t period = find_orbit(life, shape).value().period;
    for (std::int64_t generation = 0; generation < period; ++generation) {
        const Shape next = shape_rule.next(shape, generation);
        shape = life.next(shape, generation);
        if (next != shape) {
            return false;
        }
    }
    return true;
}

} // namespace

std::string common_name(const ShapeRule& shape_rule, std::string_view apgcode) {
    const auto found = std::ranges::find(named_objects(), apgcode, &NamedObject::apgcode);
    const bool applies = found != named_objects().end() && runs_as_in_life(shape_rule, apgcode);
    return applies ? std::string(found->name) : std::string();
}

} // namespace vivace::detail
