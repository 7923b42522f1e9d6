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
    struct Part {
        Shape cells{};
        Orbit orbit{};
        /// An index into `Catalogue::apgcodes`.
        std::size_t apgcode = 0;
    };

    Shape shape{};
    Orbit orbit{};
    Track track{};
    /// Its objects, where they lie in `shape`.
    std::vector<Part> parts{};
};

/// A specimen whose first cell is at `place`.
struct Sighting {
    const Specimen* specimen = nullptr;
    Point place{};

    Track track() const { return specimen->track.placed(place); }
};

/// No answer depends on what was asked before. Specimens last until `forget_shapes`.
class Catalogue {
public:
    explicit Catalogue(const Rule& rule, bool starts_odd = false) : shape_rule_(rule, starts_odd) {}

    const ShapeRule& shape_rule() const { return shape_rule_; }
    const std::vector<std::string>& apgcodes() const { return apgcodes_; }
    /// How many shapes it remembers.
    std::size_t size() const { return specimens_.size() + ships_.size(); }
    /// What they take, without the overhead of the maps and the heap.
    std::uint64_t bytes() const { return bytes_; }
    void forget_shapes();

    /// `shape` is anchored, and known to be periodic.
    const Specimen& periodic(const Shape& shape);
    /// `shape` is anchored. Null unless it is a spaceship of moderate size and period.
    const Specimen* spaceship(const Shape& shape);

private:
    /// Counts a copy of `shape`, in a record of so many bytes.
    void count_bytes(const Shape& shape, std::size_t record) {
        bytes_ += record + (shape.size() * sizeof(ShapeCell));
    }
    Specimen::Part part_of(Shape object);

    ShapeRule shape_rule_;
    std::unordered_map<Shape, Specimen, ShapeHash> specimens_;
    std::unordered_map<Shape, const Specimen*, ShapeHash> ships_;
    /// Without their cells, which are the key.
    std::unordered_map<Shape, Specimen::Part, ShapeHash> objects_;
    std::unordered_map<std::string, std::size_t> indices_;
    std::vector<std::string> apgcodes_;
    std::uint64_t bytes_ = 0;
};

} // namespace vivace::detail
