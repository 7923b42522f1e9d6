/// Boards in and out. A raw PBM file goes straight to and from the ranks; anything else passes
/// through the root, and so must fit its memory. Every rank makes every call.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "band.hpp"
#include "frame/command.hpp"
#include "job/source.hpp"
#include "options/output.hpp"

namespace vivace::mpi {

struct BandSource {
    Band band{};
    Format format = Format::pbm;
    std::optional<detail::CheckpointMark> mark{};
    /// Has no cells, but on the root it remembers where they were read.
    Pattern provenance{};
};

/// As `detail::load_source`. `options.memory` is this rank's own limit.
BandSource load_band(const std::string& name, const ReadOptions& options,
                     const detail::Overrides& overrides);
/// As the command's source options say.
BandSource load_band(const std::string& name, const cli::Arguments& arguments,
                     const Resources& resources);

/// Whether the name asks for gzip, whose rows lie at no known offsets. For one rank alone.
bool is_compressed(const std::filesystem::path& file);

/// Each rank writes its own rows. It writes beside `file`, syncs, and only then renames, so `file`
/// is always whole.
void write_pbm(const std::filesystem::path& file, const Band& band);

/// As `cli::Output`, for a board like `header`.
class BandOutput {
public:
    BandOutput(const cli::Arguments& arguments, Format input, const detail::PbmHeader& header,
               std::uint64_t memory, const Pattern& provenance = {});

    void write(const Band& band, cli::Effort effort = cli::Effort::none);
    void append(const Band& band);
    void commit();

private:
    /// One of these is in use.
    std::filesystem::path parallel_file_;
    std::optional<cli::Output> root_output_;
};

} // namespace vivace::mpi
