#include "long_call.hpp"

namespace vivace::python {
namespace {

nb::list list_objects(const Pattern& pattern, std::int64_t limit, std::uint64_t memory) {
    const std::vector<Object> found = interruptibly(Py_None, [&](const ProgressCallback& callback) {
        return objects(pattern, {limit, memory, callback});
    });
    nb::list all;
    for (const Object& object : found) {
        if (PyErr_CheckSignals() != 0) {
            throw nb::python_error();
        }
        nb::dict fields;
        fields["kind"] = std::string(to_string(object.kind));
        fields["summary"] = to_string(object);
        fields["apgcode"] = unless_empty(object.apgcode);
        fields["name"] = unless_empty(object.name);
        fields["period"] = object.period;
        fields["dx"] = object.dx;
        fields["dy"] = object.dy;
        fields["bounds"] = object.bounds;
        all.append(nb::make_tuple(fields, object.pattern));
    }
    return all;
}

} // namespace

void bind_objects(nb::module_& module) {
    module.def("objects", &list_objects);
}

} // namespace vivace::python
