/// A run of a board that is larger than the memory, and stays on disk.
///
/// Each pass reads the rows of one file and writes them, many generations later, to another (see
/// engine/dense/row_window.hpp). Files between the source and the output have no name, so nothing
/// is left of them however the process ends. A pass that is stopped is dropped, which leaves the
/// run whole at the generation before it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "engine/stepper.hpp"
#include "format/bytes/sink.hpp"
#include "job/raw_board.hpp"
#include "job/run.hpp"
#include "platform/file.hpp"

namespace vivace::detail {

/// The source `name`, if it is too large for the memory and a `StreamedRun` can take it.
std::optional<RawBoard> board_to_stream(const std::string& name, const ReadOptions& read_options,
                                        const Overrides& overrides, const UniverseOptions& options);

class StreamedRun final : public Run {
public:
    struct Plan {
        /// The generation that the run is meant to reach.
        Integer last{};
        /// Whether it will be asked for earlier ones too. Then the first passes are short.
        bool stops_on_the_way = false;
        /// If set, the pass that reaches `last` writes straight to it, and `write` adds nothing.
        Sink* output = nullptr;
        /// For the files between passes; by default TMPDIR, else /var/tmp.
        std::filesystem::path folder{};
    };

    /// Throws `Error` if the board is a damaged checkpoint.
    StreamedRun(const std::string& name, RawBoard board, const UniverseOptions& options);

    const PbmHeader& header() const { return header_; }
    const std::optional<CheckpointMark>& source_mark() const { return mark_; }

    /// Comes before `start`. Throws `Error` unless the folder has room for the files between
    /// passes, and for `more_boards` besides.
    void prepare(Plan plan, double more_boards);
    /// Writes the present generation as PBM, without committing.
    void write(Sink& sink);

    Integer generation() const override { return header_.generation; }
    Fingerprint fingerprint() override;
    std::optional<CheckpointMark> restore(const std::filesystem::path& file) override;
    void start() override {}
    bool advance(const Integer& generations, const ProgressCallback& progress) override;
    double work_in_hand() const override { return work_in_hand_; }
    Integer population() override { return summary().population; }
    std::optional<Rect> bounds() override { return summary().bounds; }
    Engine engine() const override { return Engine::dense; }
    void save(const std::filesystem::path& file, const Fingerprint& origin) override;

private:
    struct Summary {
        Integer population{};
        std::optional<Rect> bounds{};
        std::uint64_t digest = 0;
    };

    std::optional<CheckpointMark> open(const std::string& name, RawBoard board);
    Setup setup() const;
    const Summary& summary();
    RowReader reader() const { return {file_, name_, raster_offset_, header_.grid}; }
    void copy_to(Sink& sink, const PbmHeader& header) const;
    void pass(std::int64_t generations, Work& work);

    UniverseOptions options_;
    Plan plan_;
    PbmHeader header_;
    std::optional<CheckpointMark> mark_;
    /// Where the present generation's rows are. It is closed once they have gone to the output.
    platform::File file_;
    std::string name_;
    std::int64_t raster_offset_ = 0;
    std::optional<Summary> summary_;
    std::int64_t longest_pass_ = 0;
    double work_in_hand_ = 0;
};

} // namespace vivace::detail
