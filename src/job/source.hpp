/// From a SOURCE, as a user names it, to the pattern that a job starts from.
#pragma once

#include <optional>
#include <string>

#include <vivace/io.hpp>

#include "format/streams.hpp"
#include "job/checkpoint/mark.hpp"
#include "job/options/overrides.hpp"

namespace vivace::detail {

struct Source {
    /// Move it on, and a board that fills the memory is never copied.
    Pattern pattern;
    Format format = Format::rle;
    /// As the user gave it.
    std::string name;
    /// Set if the source is a checkpoint. It is no longer among the pattern's comments.
    std::optional<CheckpointMark> mark{};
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
