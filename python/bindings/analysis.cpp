// Results cross as dicts and tuples, from which the package makes its dataclasses.
#include <algorithm>

#include <nanobind/stl/map.h>

#include "analysis/census/census.hpp"
#include "analysis/census/haul.hpp"
#include "analysis/census/tally.hpp"
#include "analysis/soup/symmetry.hpp"
#include "job/options/overrides.hpp"
#include "long_call.hpp"

namespace vivace::python {
namespace {

/// Also cancels after `seconds`, unless that is 0.
ProgressCallback within(double seconds, const ProgressCallback& callback) {
    using Clock = std::chrono::steady_clock;
    return [=, begun = Clock::now()](const Progress& progress) {
        return callback(progress) &&
               (seconds == 0 || Clock::now() - begun < std::chrono::duration<double>(seconds));
    };
}

/// Those that an `Identity` and an `Object` both have.
nb::dict shared_fields(const auto& found) {
    nb::dict fields;
    fields["kind"] = to_string(found.kind);
    fields["summary"] = to_string(found);
    fields["apgcode"] = unless_empty(found.apgcode);
    fields["name"] = unless_empty(found.name);
    fields["period"] = found.period;
    fields["dx"] = found.dx;
    fields["dy"] = found.dy;
    return fields;
}

nb::dict identify_pattern(const Pattern& pattern, const Integer& limit, double time_limit,
                          const UniverseOptions& universe, const Reporter& progress) {
    const Identity identity = interruptibly(progress, [&](const ProgressCallback& callback) {
        return identify(pattern, {limit, universe, within(time_limit, callback)});
    });
    nb::dict objects;
    for (const ObjectCount& object : identity.objects) {
        objects[object.apgcode.c_str()] = object.count;
    }
    nb::dict fields = shared_fields(identity);
    fields["speed"] = unless_empty(identity.speed);
    fields["min_population"] = identity.min_population;
    fields["max_population"] = identity.max_population;
    fields["heat"] = identity.heat;
    fields["settles_at"] = identity.settles_at;
    fields["objects"] = objects;
    fields["growth"] = identity.growth;
    fields["evidence"] = unless_empty(identity.evidence);
    if (identity.min_rule && identity.max_rule) {
        fields["min_rule"] = identity.min_rule->to_string();
        fields["max_rule"] = identity.max_rule->to_string();
    }
    fields["mod"] = identity.mod;
    fields["volatility"] = identity.volatility;
    fields["symmetry"] = unless_empty(identity.symmetry);
    return fields;
}

nb::list list_objects(const Pattern& pattern, std::int64_t limit, std::uint64_t memory) {
    const std::vector<Object> found = interruptibly({}, [&](const ProgressCallback& callback) {
        return objects(pattern, {limit, memory, callback});
    });
    nb::list all;
    for (const Object& object : found) {
        if (PyErr_CheckSignals() != 0) {
            throw nb::python_error();
        }
        nb::dict fields = shared_fields(object);
        fields["bounds"] = object.bounds;
        all.append(nb::make_tuple(fields, object.pattern));
    }
    return all;
}

Pattern make_soup(std::int64_t width, std::int64_t height, const std::string& seed, double density,
                  const std::string& symmetry, const std::string& rule, std::uint64_t memory) {
    const auto [chosen, inflations] = detail::parse_symmetry(symmetry);
    return soup(width, height,
                {.seed = seed,
                 .density = density,
                 .symmetry = chosen,
                 .rule = detail::Overrides(rule, {}, {}).rule_for({}),
                 .memory = memory,
                 .inflations = inflations});
}

CensusOptions census_options(const nb::dict& fields) {
    const auto [symmetry, inflations] =
        detail::parse_symmetry(nb::cast<std::string>(fields["symmetry"]));
    return {.seed = nb::cast<std::string>(fields["seed"]),
            .rule = nb::cast<std::string>(fields["rule"]),
            .first = nb::cast<std::uint64_t>(fields["first"]),
            .threads = nb::cast<int>(fields["threads"]),
            .width = nb::cast<std::int64_t>(fields["width"]),
            .height = nb::cast<std::int64_t>(fields["height"]),
            .density = nb::cast<double>(fields["density"]),
            .symmetry = symmetry,
            .inflations = inflations,
            .samples = nb::cast<int>(fields["samples"]),
            .longest = nb::cast<int>(fields["longest"])};
}

nb::dict take_census(std::uint64_t soups, const nb::dict& request,
                     const std::optional<nb::bytes>& haul_file, const Reporter& progress) {
    CensusOptions options = census_options(request);
    detail::check_census(soups, options);
    const int samples_asked = options.samples;
    const auto time_limit = nb::cast<double>(request["time_limit"]); // While this has the GIL.
    std::unique_ptr<detail::Sink> sink;
    if (haul_file) {
        sink = detail::open_haul(view_of(*haul_file), options.seed);
        options.samples = std::max(options.samples, detail::haul_samples);
    }
    Census result = interruptibly(progress, [&](const ProgressCallback& callback) {
        options.progress = within(time_limit, callback);
        return census(soups, options);
    });
    if (sink) {
        sink->write(haul(result, options));
        sink->commit();
    }
    result = detail::sum_of({&result}, samples_asked, options.longest);
    nb::dict fields;
    for (const char* table : {"objects", "first_soups", "names", "kinds", "periods", "speeds"}) {
        fields[table] = nb::dict();
    }
    for (const Census::Object& object : result.objects) {
        const char* apgcode = object.apgcode.c_str();
        fields["objects"][apgcode] = object.count;
        fields["first_soups"][apgcode] = object.first_soup;
        if (!object.name.empty()) {
            fields["names"][apgcode] = object.name;
        }
        fields["kinds"][apgcode] = to_string(object.kind);
        fields["periods"][apgcode] = object.period;
        if (!object.speed.empty()) {
            fields["speeds"][apgcode] = object.speed;
        }
    }
    nb::list longest;
    for (const auto& [soup, settles_at] : result.longest) {
        longest.append(nb::make_tuple(soup, settles_at));
    }
    fields["samples"] = result.samples;
    fields["longest"] = longest;
    fields["growth"] = result.growth;
    fields["soups"] = result.soups;
    fields["unsettled"] = result.unsettled;
    fields["unsettled_soups"] = result.unsettled_soups;
    return fields;
}

} // namespace

void bind_analysis(nb::module_& module) {
    module.def("identify", &identify_pattern);
    module.def("is_explosive", [](std::uint64_t soups, decltype(Census::growth) growth) {
        Census census;
        census.soups = soups;
        census.growth = std::move(growth);
        return census.is_explosive();
    });
    module.def("rules_near", [](const std::string& rule) {
        nb::list near;
        for (const Rule& each : rules_near(rule)) {
            near.append(each.to_string());
        }
        return near;
    });
    module.def("objects", &list_objects);
    module.def("soup", &make_soup, WithoutGil());
    module.def("census", &take_census);
}

} // namespace vivace::python
