/// What `info` says about a pattern, in its three layouts.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <vivace/io.hpp>
#include <vivace/universe.hpp>

#include "frame/command.hpp"

namespace vivace::cli {

struct Description {
    std::string source{};
    Format format = Format::rle;
    Rule rule{};
    Grid grid{};
    Integer generation{};
    Integer population{};
    std::optional<Rect> bounds{};
    std::uint64_t digest = 0;
    Engine engine = Engine::dense;
    /// The time spent advancing.
    double seconds = 0;
};

/// `30 x 20, Klein bottle`.
std::string grid_in_words(const Grid& grid);

Option every_option();

/// Prints descriptions as `--json` and `--every` ask.
class Reporter {
public:
    /// Throws `UsageError`.
    explicit Reporter(const Arguments& arguments);

    /// A digest costs a pass over the cells, and CSV has no column for it.
    bool shows_digest() const { return json_ || !every_; }

    /// Calls `describe_at(generation)` for each generation to report from `first` to `last`, and
    /// prints what it returns.
    void report(const Integer& first, const Integer& last,
                const std::function<Description(const Integer&)>& describe_at);

private:
    void show(const Description& description);

    bool json_;
    std::optional<Integer> every_;
    bool is_first_ = true;
};

} // namespace vivace::cli
