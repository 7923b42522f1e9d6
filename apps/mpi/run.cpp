/// The commands `run` and `info`, which are those of `vivace` with the cells spread over the ranks.

#include "commands/run.hpp"

#include "band_stepper.hpp"
#include "board_io.hpp"
#include "commands.hpp"
#include "options/description.hpp"
#include "options/options.hpp"
#include "world.hpp"

namespace vivace::mpi {
namespace {

class BandRun final : public detail::Run {
public:
    BandRun(Band band, const Resources& resources)
        : band_(std::move(band)), resources_(resources) {}

    Integer generation() const override {
        return stepper_ ? stepper_->generation() : band_.header.generation;
    }
    detail::Fingerprint fingerprint() override { return mpi::fingerprint(band()); }

    std::optional<detail::CheckpointMark> restore(const std::filesystem::path& file) override {
        band_.cells = {};
        BandSource saved = load_band(file, {.memory = resources_.memory}, {});
        band_.cells = std::move(saved.band.cells);
        band_.header.generation = saved.band.header.generation;
        return saved.mark;
    }

    void start() override { stepper_.emplace(std::move(band_), resources_); }

    bool advance(const Integer& generations, const ProgressCallback& progress) override {
        const Integer first = generation();
        bool goes_on = true;
        // A failure on one rank must end them all, and not start a save that the others never join.
        ending_all_on_failure([&] {
            while (goes_on && generation() < first + generations) {
                goes_on = stepper_->advance_round(first + generations,
                                                  progress({generation() - first, generations}));
            }
        });
        return goes_on;
    }

    Integer population() override { return mpi::population(band()); }
    std::optional<Rect> bounds() override { return mpi::bounds(band()); }
    Engine engine() const override { return Engine::dense; }

    void save(const std::filesystem::path& file, const detail::Fingerprint& origin) override {
        Band saved = band();
        std::vector<std::string>& comments = saved.header.comments;
        comments.insert(comments.begin(), detail::to_comment({origin, mpi::fingerprint(saved)}));
        write_pbm(file, saved);
    }

    void on_one(const std::function<void()>& work) override { on_root(work); }
    bool on_any(bool flag) override { return on_any_rank(flag); }

    Band band() { return stepper_ ? stepper_->band() : band_; }

private:
    Band band_; // Only until there is a stepper.
    Resources resources_;
    std::optional<BandStepper> stepper_;
};

} // namespace

void run_board(const cli::Arguments& arguments) {
    std::optional<cli::RunPlan> plan;
    together([&] { plan.emplace(arguments); });
    if (is_compressed(arguments.text("--checkpoint").value_or(""))) {
        throw cli::UsageError("--checkpoint: ranks cannot share a compressed file; give a name "
                              "that ends in .pbm");
    }
    const Resources resources = resources_for(arguments);
    BandSource source = load_band(cli::source_names(arguments).front(), arguments, resources);
    BandOutput output(arguments, source.format, source.band.header, resources.memory,
                      source.provenance);
    BandRun run(std::move(source.band), resources);
    plan->carry_out(run, source.mark,
                    {.write = [&](cli::Effort effort) { output.write(run.band(), effort); },
                     .append = [&] { output.append(run.band()); },
                     .commit = [&] { output.commit(); }});
}

void describe_boards(const cli::Arguments& arguments) {
    const Resources resources = resources_for(arguments);
    cli::Reporter reporter(arguments);
    cli::for_each_source_name(arguments, [&](const std::string& name) {
        ending_all_on_failure([&] {
            BandSource source = load_band(name, arguments, resources);
            const cli::Description description{name, source.format, source.band.header.rule,
                                               source.band.header.grid};
            BandRun run(std::move(source.band), resources);
            reporter.report(run, description);
        });
    });
}

} // namespace vivace::mpi
