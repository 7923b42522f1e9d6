/// What `info` says about a pattern, in its three layouts.
#pragma once

#include <optional>
#include <string>

#include <vivace/io.hpp>
#include <vivace/universe.hpp>

#include "job/source.hpp"
#include "options/stages.hpp"

namespace vivace::cli {

/// What does not change during a run.
struct Description {
    std::string source{};
    Format format = Format::rle;
    Rule rule{};
    Grid grid{};
};

std::string bounds_json(const std::optional<Rect>& bounds);
/// `3 x 3 at (0, 0)`.
std::string bounds_in_words(const std::optional<Rect>& bounds);

/// `30 x 20, Klein bottle`.
std::string grid_in_words(const Grid& grid);

/// Advances runs and prints their descriptions, as the options of `info` ask.
class Reporter {
public:
    /// Throws `UsageError`.
    explicit Reporter(const Arguments& arguments);

    /// Throws `OutOfTime` after describing what was reached.
    void report(detail::Run& run, const Description& description);

private:
    Stages stages_;
    detail::Goal goal_;
    bool json_;
    bool is_first_ = true;
};

} // namespace vivace::cli
