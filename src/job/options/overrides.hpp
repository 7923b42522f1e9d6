/// Replacing a pattern's rule and grid, as `--rule`, `--edges` and `--size` ask.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <vivace/pattern.hpp>

#include "format/streams.hpp"
#include "job/options/values.hpp"

namespace vivace::detail {

class Overrides {
public:
    /// Changes nothing.
    Overrides() = default;
    /// Takes the options as they were typed. Throws `UsageError` if one is malformed, or if they
    /// contradict each other.
    Overrides(const std::optional<std::string>& rule, const std::optional<std::string>& edges,
              const std::optional<std::string>& size, const RuleOptions& rule_options = {});
    Overrides(const Rule& rule, const Grid& grid) : rule_(rule), grid_(grid) {}
    /// The same for whoever may read this machine's files: `rule` may be a rule file's path.
    static Overrides with_paths(std::optional<std::string> rule,
                                const std::optional<std::string>& edges,
                                const std::optional<std::string>& size,
                                RuleOptions rule_options = {});

    Rule rule_for(const Rule& original) const { return rule_.value_or(original); }
    /// Throws `UsageError` if edges are asked for and no size is known.
    Grid grid_for(const Grid& original) const;

    /// On a grid of another size the pattern is centred, rounding up and left: a board as a whole
    /// if it fits, else its live cells. Throws `Error` if those do not fit.
    Pattern apply(Pattern pattern) const;
    /// The same, but a picture that was drawn at the size asked for stays as it is, and one that is
    /// a full rectangle has that size if only edges are asked for.
    void apply_to(Loaded& loaded) const;
    /// `options`, for reading what these will be applied to.
    LoadOptions for_reading(LoadOptions options) const;

private:
    std::optional<Rule> rule_;
    std::optional<Grid> grid_;
    std::optional<Edges> edges_; // Without a size; with one, they are part of `grid_`.
};

} // namespace vivace::detail
