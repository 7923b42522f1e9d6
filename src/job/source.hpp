/// From a SOURCE, as a user names it, to the pattern that a job starts from.
#pragma once

#include <optional>
#include <string>

#include <vivace/io.hpp>

#include "format/streams.hpp"
#include "job/options/overrides.hpp"

namespace vivace::detail {

/// Move the pattern on, and a board that fills the memory is never copied.
struct Source : Loaded {
    /// As the user gave it.
    std::string name;
};

/// Reads a file, `-` (standard input), a literal matrix, an apgcode or a built-in name. A file
/// wins. Then applies `overrides`.
Source load_source(const std::string& name, const ReadOptions& options,
                   const Overrides& overrides = {});
/// The same for what a front end has read by its own means.
Source make_source(Loaded loaded, std::string name, const Overrides& overrides);

/// The generation to stop at, as `-n` or `--until` gives it.
struct Goal {
    Integer count{};
    bool is_absolute = false;

    /// Throws `UsageError` if the goal lies in the past.
    Integer generations_from(const Integer& start) const;
};

} // namespace vivace::detail
