/// Remembers what shapes turned out to be, since ash holds the same few again and again.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/objects/orbit.hpp"

namespace vivace::detail {

/// A periodic shape, anchored: one object, or several that lie close together.
struct Specimen {
    Shape shape{};
    Orbit orbit{};
    Track track{};
    /// Indices into `Catalogue::apgcodes`.
    std::vector<std::size_t> objects{};
};

/// A specimen whose first cell is at `place`.
struct Sighting {
    const Specimen* specimen = nullptr;
    Point place{};

    Track track() const { return specimen->track.placed(place); }
};

/// No answer depends on what was asked before. Specimens last as long as the catalogue.
class Catalogue {
public:
    explicit Catalogue(const Rule& rule) : shape_rule_(rule) {}

    const ShapeRule& shape_rule() const { return shape_rule_; }
    ShapeRule& shape_rule() { return shape_rule_; }
    const std::vector<std::string>& apgcodes() const { return apgcodes_; }
    /// How many shapes it remembers.
    std::size_t size() const { return specimens_.size() + ships_.size(); }

    /// `shape` is anchored, and known to be periodic.
    const Specimen& periodic(const Shape& shape);
    /// `shape` is anchored. Null unless it is a spaceship of moderate size and period.
    const Specimen* spaceship(const Shape& shape);

private:
    Orbit known_orbit(const Shape& shape) const;
    std::size_t index_of_object(const Shape& object);

    ShapeRule shape_rule_;
    std::unordered_map<Shape, Specimen, ShapeHash> specimens_;
    std::unordered_map<Shape, const Specimen*, ShapeHash> ships_;
    std::unordered_map<Shape, std::size_t, ShapeHash> objects_;
    std::unordered_map<std::string, std::size_t> indices_;
    std::vector<std::string> apgcodes_;
};

} // namespace vivace::detail
