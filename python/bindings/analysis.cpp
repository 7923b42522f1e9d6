// Results cross as dicts and tuples, from which the package makes its dataclasses.
#include <array>

#include "job/options/values.hpp"
#include "long_call.hpp"

namespace vivace::python {
namespace {

std::optional<std::string> unless_empty(const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

nb::dict identify_pattern(const Pattern& pattern, const Integer& limit,
                          const UniverseOptions& universe, nb::handle progress) {
    const Identity identity = interruptibly(progress, [&](const ProgressCallback& callback) {
        return identify(pattern, {limit, universe, callback});
    });
    nb::dict objects;
    for (const ObjectCount& object : identity.objects) {
        objects[object.apgcode.c_str()] = object.count;
    }
    nb::dict fields;
    fields["kind"] = std::string(to_string(identity.kind));
    fields["summary"] = to_string(identity);
    fields["period"] = identity.period;
    fields["dx"] = identity.dx;
    fields["dy"] = identity.dy;
    fields["speed"] = unless_empty(identity.speed);
    fields["apgcode"] = unless_empty(identity.apgcode);
    fields["name"] = unless_empty(identity.name);
    fields["min_population"] = identity.min_population;
    fields["max_population"] = identity.max_population;
    fields["heat"] = identity.heat;
    fields["settles_at"] = identity.settles_at;
    fields["objects"] = objects;
    fields["growth"] = identity.growth;
    fields["evidence"] = unless_empty(identity.evidence);
    return fields;
}

Pattern make_soup(std::int64_t width, std::int64_t height, const std::string& seed, double density,
                  const std::string& symmetry, std::uint64_t memory) {
    constexpr std::array<std::string_view, 6> names{"C1", "C2", "C4", "D2", "D4", "D8"};
    const auto chosen = static_cast<Symmetry>(detail::parse_choice("symmetry", symmetry, names));
    return soup(width, height,
                {.seed = seed, .density = density, .symmetry = chosen, .memory = memory});
}

nb::dict take_census(std::uint64_t soups, const std::string& seed, const std::string& rule,
                     std::uint64_t first, int threads, nb::handle progress) {
    const Census result = interruptibly(progress, [&](const ProgressCallback& callback) {
        return census(soups, {seed, rule, first, threads, callback});
    });
    nb::dict objects;
    nb::dict names;
    nb::dict first_soups;
    for (const Census::Object& object : result.objects) {
        const char* apgcode = object.apgcode.c_str();
        objects[apgcode] = object.count;
        first_soups[apgcode] = object.first_soup;
        if (!object.name.empty()) {
            names[apgcode] = object.name;
        }
    }
    nb::dict fields;
    fields["soups"] = result.soups;
    fields["objects"] = objects;
    fields["names"] = names;
    fields["first_soups"] = first_soups;
    fields["unsettled"] = result.unsettled;
    fields["unsettled_soups"] = result.unsettled_soups;
    return fields;
}

} // namespace

void bind_analysis(nb::module_& module) {
    module.def("identify", &identify_pattern, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
    module.def("soup", &make_soup, WithoutGil());
    module.def("census", &take_census, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
               nb::arg().none());
}

} // namespace vivace::python
