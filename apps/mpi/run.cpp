#include <chrono>

#include "band_stepper.hpp"
#include "board_io.hpp"
#include "commands.hpp"
#include "frame/console.hpp"
#include "job/checkpoint/checkpoint.hpp"
#include "job/output.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"
#include "pbm_file.hpp"
#include "world.hpp"

namespace vivace::mpi {
namespace {

/// As `detail::Checkpoint`, whose files it reads and writes. A file knows nothing of ranks, so a
/// run can resume on any number of them, or under `vivace`.
class SharedCheckpoint {
public:
    SharedCheckpoint(std::string file, double seconds)
        : file_(std::move(file)), interval_(seconds) {}

    const std::string& file() const { return file_; }
    bool is_due() const { return Clock::now() - saved_at_ >= interval_; }

    /// Replaces the source's band by the file's, if there is a file.
    void resume(BandSource& source, const std::string& name, const detail::Goal& goal,
                std::uint64_t memory) {
        origin_ = fingerprint(source.band);
        const Integer target = origin_.generation + goal.generations_from(origin_.generation);
        bool exists = false;
        on_root([&] {
            if (is_compressed(file_)) {
                throw cli::UsageError("--checkpoint: ranks cannot share a compressed file; give a "
                                      "name that ends in .pbm");
            }
            exists = detail::probe_checkpoint(file_);
            detail::trace_origin(origin_, name, source.mark, file_, goal);
        });
        if (broadcast(exists ? 1 : 0) != 0) {
            source.band.cells = {};
            BandSource saved = load_saved(memory);
            const detail::Fingerprint found = fingerprint(saved.band);
            on_root([&] { detail::check_resumable(file_, found, saved.mark, origin_, target); });
            source.band.cells = std::move(saved.band.cells);
            source.band.header.generation = found.generation;
        }
        saved_at_ = Clock::now();
    }

    void save(Band band) {
        const detail::CheckpointMark mark{origin_.digest, origin_.generation,
                                          fingerprint(band).digest, band.header.generation};
        band.header.comments.insert(band.header.comments.begin(), to_comment(mark));
        write_pbm(file_, band);
        saved_at_ = Clock::now();
    }

private:
    using Clock = std::chrono::steady_clock;

    BandSource load_saved(std::uint64_t memory) const {
        try {
            return load_band(file_, {.memory = memory}, {});
        } catch (const SharedError& error) {
            throw SharedError(detail::unreadable_checkpoint(file_, error));
        }
    }

    std::string file_;
    std::chrono::duration<double> interval_;
    Clock::time_point saved_at_;
    detail::Fingerprint origin_; // Only the root's counts.
};

void advance_band(BandStepper& stepper, const Integer& last,
                  std::optional<SharedCheckpoint>& checkpoint, const cli::Arguments& arguments) {
    cli::Meter meter(arguments, "generation");
    const Integer first = stepper.generation();
    while (stepper.generation() < last) {
        const BandStepper::Wishes wishes = stepper.advance_round(
            last, {.stop = !meter.update({stepper.generation() - first, last - first}),
                   .save = checkpoint && checkpoint->is_due()});
        if (checkpoint && (wishes.stop || wishes.save || stepper.generation() == last)) {
            checkpoint->save(stepper.band());
        }
        if (wishes.stop) {
            throw checkpoint ? cli::Interrupted::saved(stepper.generation(), checkpoint->file())
                             : cli::Interrupted::at(stepper.generation());
        }
    }
}

} // namespace

void run_board(const cli::Arguments& arguments) {
    const detail::Goal goal = cli::goal(arguments, 1);
    const Resources resources = resources_for(arguments);
    std::optional<SharedCheckpoint> checkpoint;
    together([&] {
        const double seconds = cli::checkpoint_seconds(arguments);
        if (const auto file = arguments.text("--checkpoint")) {
            checkpoint.emplace(*file, seconds);
        }
    });

    const std::string name = cli::source_names(arguments).front();
    BandSource source = load_band(name, arguments, resources);
    const Integer first = source.band.header.generation;
    const Integer last = first + goal.generations_from(first);
    BandOutput output(arguments, source.format, source.band.header, resources.memory);
    if (checkpoint) {
        checkpoint->resume(source, name, goal, resources.memory);
        cli::note_resumption(first, source.band.header.generation, checkpoint->file());
    }

    BandStepper stepper(std::move(source.band), resources);
    advance_band(stepper, last, checkpoint, arguments);
    output.write(stepper.band(), last == first ? cli::Effort::none : cli::Effort::long_run);
}

} // namespace vivace::mpi
