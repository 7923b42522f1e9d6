// Matching, going backward, and the search for objects.
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/commas.hpp"
#include "long_call.hpp"

namespace vivace::python {
namespace {

nb::list list_matches(const Pattern& pattern, const Pattern& what, std::uint64_t memory) {
    const std::vector<Match> matches = interruptibly({}, [&](const ProgressCallback& poll) {
        return find_matches(pattern, what, {memory, poll});
    });
    constexpr double bytes_per_match = 7 * bytes_per_python_object;
    detail::check_memory("a list of " + detail::abbreviated(matches.size()) + " matches",
                         static_cast<double>(matches.size()) * bytes_per_match,
                         detail::resolve_memory(memory), "only count them");
    nb::list all;
    for (const Match& match : matches) {
        if (PyErr_CheckSignals() != 0) {
            throw nb::python_error();
        }
        all.append(nb::make_tuple(match.bounds, to_string(match.orientation), match.phase));
    }
    return all;
}

Integer number_of_matches(const Pattern& pattern, const Pattern& what, std::uint64_t memory) {
    return count_matches(pattern, what, {memory});
}

Pattern with_matches_replaced(const Pattern& pattern, const Pattern& what, const Pattern& with,
                              std::uint64_t memory) {
    return replace_matches(pattern, what, with, {memory});
}

/// Whether time ran out, the margin if only that was ruled out, the parent or nearest miss, and its
/// wrong cells.
nb::tuple seek_parent(const Pattern& pattern, std::int64_t generations,
                      std::optional<std::int64_t> margin, bool orphan, double time_limit,
                      const UniverseOptions& resources, const Reporter& progress) {
    const Parent parent = interruptibly(progress, [&](const ProgressCallback& poll) {
        return find_parent(pattern, {generations, margin, orphan, time_limit, resources.threads,
                                     resources.memory, poll});
    });
    const bool is_hemmed_in = parent.outcome == Parent::Outcome::none_within_margin;
    return nb::make_tuple(parent.outcome == Parent::Outcome::out_of_time,
                          is_hemmed_in ? std::optional(parent.margin) : std::nullopt,
                          parent.pattern, parent.wrong_cells);
}

Search start_search(std::int64_t width, std::int64_t height, std::int64_t period, std::int64_t dx,
                    std::int64_t dy, const std::string& symmetry,
                    std::optional<std::int64_t> max_population, const std::string& rule,
                    double time_limit, const UniverseOptions& resources) {
    return {width,
            height,
            {period, dx, dy, symmetry, max_population, rule, time_limit, resources.threads,
             resources.memory}};
}

} // namespace

void bind_search(nb::module_& module) {
    module.def("find", &list_matches);
    module.def("count_matches", &number_of_matches, WithoutGil());
    module.def("replaced", &with_matches_replaced, WithoutGil());
    module.def("parent", &seek_parent);
    nb::class_<Search>(module, "Search")
        .def("next",
             [](Search& self, const Reporter& progress) {
                 return self.next(LongCall(progress).callback());
             })
        .def("is_out_of_time", &Search::is_out_of_time);
    module.def("search", &start_search);
}

} // namespace vivace::python
