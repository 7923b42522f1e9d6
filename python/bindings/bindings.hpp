/// The extension module `vivace._core`. It is private and thin: defaults, docstrings and the checks
/// that only make sense in Python are in python/vivace, and _core.pyi lists what is here.
#pragma once

#include <optional>
#include <string>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <vivace/vivace.hpp>

namespace vivace::python {

namespace nb = nanobind;

void bind_arrays(nb::module_& module);
void bind_pattern(nb::module_& module);
void bind_files(nb::module_& module);
void bind_universe(nb::module_& module);
void bind_analysis(nb::module_& module);
void bind_search(nb::module_& module);
void bind_teach(nb::module_& module);

Integer from_python(nb::handle number);
nb::object to_python(const Integer& number);

Edges edges_named(const std::string& name);

/// An estimate for a small int, tuple or str with the pointer to it. Python's memory cannot be
/// charged, so a list that would not fit is refused beforehand.
constexpr int bytes_per_python_object = 64;

inline std::string_view view_of(const nb::bytes& bytes) {
    return {bytes.c_str(), bytes.size()};
}

inline std::optional<std::string> unless_empty(const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

inline nb::bytes bytes_of(std::string_view text) {
    return nb::bytes(text.data(), text.size());
}

/// For what a user's file or program said, which may be in any encoding.
inline nb::object text_of(std::string_view bytes) {
    return bytes_of(bytes).attr("decode")("utf-8", "backslashreplace");
}

} // namespace vivace::python

namespace nanobind::detail {

template <>
struct type_caster<vivace::Integer> {
    NB_TYPE_CASTER(vivace::Integer, const_name("int"))

    bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*cleanup*/) {
        if (!PyLong_Check(source.ptr())) {
            return false;
        }
        value = vivace::python::from_python(source);
        return true;
    }

    static handle from_cpp(const Value& number, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
        return vivace::python::to_python(number).release();
    }
};

/// A rectangle is the tuple (x, y, width, height).
template <>
struct type_caster<vivace::Rect> {
    NB_TYPE_CASTER(vivace::Rect, const_name("tuple"))

    bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*cleanup*/) {
        if (!isinstance<nanobind::tuple>(source) || len(source) != 4) {
            return false;
        }
        const auto part = [&](int index) { return cast<vivace::Integer>(source[index]); };
        value = {part(0), part(1), part(2), part(3)};
        return true;
    }

    static handle from_cpp(const Value& area, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
        return make_tuple(area.x, area.y, area.width, area.height).release();
    }
};

} // namespace nanobind::detail
