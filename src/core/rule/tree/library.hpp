/// Where rule files are found.
#pragma once

#include <optional>
#include <span>

#include "core/rule/forms.hpp"

namespace vivace::detail {

/// The folders named in the environment variable `VIVACE_PATH`.
std::vector<std::string> vivace_path_folders();

/// A rule's name is never a path: as in Golly, slashes in it become underscores.
std::string rule_file_stem(std::string_view name);

/// Whether it ends in `.rule`, or in the older `.table` or `.tree`.
bool is_rule_file_name(std::string_view name);

/// For a rule that the user names, never one that a pattern does. If `text` is the path of a rule
/// file, perhaps with a grid suffix, this adds the file to `options` and gives its rule's name and
/// the suffix. Other text it gives back.
std::string take_rule_path(const std::string& text, RuleOptions& options);

class RuleLibrary {
public:
    enum class Shelf : std::uint8_t {
        /// The files of the options.
        given,
        /// The folders of the options, and then those of `VIVACE_PATH`.
        own,
        golly
    };

    explicit RuleLibrary(const RuleOptions& options);

    /// From the first file of that name that is not only for display.
    std::optional<RuleDefinition> load(std::string_view name, Shelf shelf) const;
    /// The user's file of that name that is only for display.
    std::optional<RuleFile> find_display(std::string_view name) const;
    /// All, in order.
    std::vector<std::string> folders() const;

private:
    using Test = bool(const RuleFile& file);

    /// The first that is `wanted`, under its path and with line feeds.
    std::optional<RuleFile> find(std::span<const std::string> names, Shelf shelf,
                                 Test* wanted) const;

    const RuleOptions& options_;
    std::vector<std::string> own_;
    std::vector<std::string> golly_;
};

} // namespace vivace::detail
