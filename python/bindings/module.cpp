#include <array>

#include "bindings.hpp"
#include "core/system/memory.hpp"
#include "core/text/advice.hpp"
#include "engine/random.hpp"
#include "job/options/values.hpp"

namespace vivace::python {
namespace {

void raise_in_python(const Error& error) {
    const bool is_memory = dynamic_cast<const MemoryError*>(&error) != nullptr;
    try {
        const nb::object raised = nb::module_::import_("vivace._errors")
                                      .attr("from_library")(bytes_of(error.what()), is_memory);
        PyErr_SetObject(raised.type().ptr(), raised.ptr());
    } catch (nb::python_error& other) { // Such as a Ctrl-C that was waiting.
        other.restore();
    }
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Error& error) {
        raise_in_python(error);
    } catch (const std::bad_alloc&) {
        raise_in_python(MemoryError(std::string(detail::allocation_failed)));
    }
}

/// `seed` is as on the command line.
RandomUpdates random_updates(double synchrony, double noise,
                             const std::optional<std::string>& seed) {
    return {synchrony, noise, seed ? std::optional(detail::seed_of(*seed)) : std::nullopt};
}

} // namespace

// Big numbers cross in halves, and not as text, which Python limits to 4,300 digits.
Integer from_python(nb::handle number) {
    int overflow = 0;
    const std::int64_t small = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
    if (overflow == 0) {
        return small;
    }
    const auto half = nb::cast<std::uint64_t>(number.attr("bit_length")()) / 2;
    const nb::object high = number >> nb::int_(half);
    return (from_python(high) << half) + from_python(number - (high << nb::int_(half)));
}

nb::object to_python(const Integer& number) {
    if (number.fits_int64()) {
        return nb::int_(number.to_int64());
    }
    const std::uint64_t half = number.bit_width() / 2;
    const Integer high = number >> half;
    return (to_python(high) << nb::int_(half)) + to_python(number - (high << half));
}

Edges edges_named(const std::string& name) {
    constexpr std::array<std::string_view, 2> names{"dead", "wrap"};
    return static_cast<Edges>(detail::parse_choice("edges", name, names));
}

} // namespace vivace::python

NB_MODULE(_core, module) { // NOLINT(performance-unnecessary-value-param): the macro's own.
    using namespace vivace::python;
    // Objects that a daemon thread or a traceback still holds at exit are no fault.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    module.attr("version") = VIVACE_VERSION;
    module.def("abbreviated", &vivace::detail::abbreviated);
    module.def("worded", [](const nb::bytes& message, const std::vector<std::string>& keywords) {
        vivace::detail::Spellings spellings;
        for (const std::string& keyword : keywords) {
            spellings[keyword] = keyword + "=";
        }
        return bytes_of(vivace::detail::worded(view_of(message), spellings));
    });
    module.def("parse_bytes",
               [](const std::string& text) { return vivace::detail::parse_bytes("memory", text); });
    const nb::class_<vivace::RandomUpdates> random(module, "RandomUpdates");
    module.def("random_updates", &random_updates);
    bind_pattern(module);
    bind_arrays(module);
    bind_universe(module);
    bind_files(module);
    bind_analysis(module);
    bind_search(module);
    bind_teach(module);
}
