/// The common names of Life's objects: what `identify` calls them, and what the readers take.
#pragma once

#include <span>
#include <string_view>

namespace vivace::detail {

struct NamedObject {
    /// Distinct from the others, even under `name_key`.
    std::string_view name;
    /// Canonical.
    std::string_view apgcode;
};

std::span<const NamedObject> named_objects();

} // namespace vivace::detail
