#include <chrono>

#include "band_stepper.hpp"
#include "board_io.hpp"
#include "commands.hpp"
#include "frame/console.hpp"
#include "options/description.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"
#include "world.hpp"

namespace vivace::mpi {
namespace {

void describe_board(const std::string& name, const cli::Arguments& arguments,
                    const Resources& resources, cli::Reporter& reporter) {
    using Clock = std::chrono::steady_clock;
    const detail::Goal goal = cli::goal(arguments, 0);
    BandSource source = load_band(name, arguments, resources);
    const Integer first = source.band.header.generation;
    const Integer last = first + goal.generations_from(first);
    cli::Description description{.source = name,
                                 .format = source.format,
                                 .rule = source.band.header.rule,
                                 .grid = source.band.header.grid};
    BandStepper stepper(std::move(source.band), resources);
    cli::Meter meter(arguments, "generation");
    reporter.report(first, last, [&](const Integer& generation) {
        const Clock::time_point begun = Clock::now();
        while (stepper.generation() < generation) {
            const bool stop = !meter.update({stepper.generation() - first, last - first});
            if (stepper.advance_round(generation, {.stop = stop}).stop) {
                throw cli::Interrupted::at(stepper.generation());
            }
        }
        description.seconds += std::chrono::duration<double>(Clock::now() - begun).count();
        const Band band = stepper.band();
        description.generation = generation;
        description.population = population(band);
        description.bounds = bounds(band);
        description.digest = reporter.shows_digest() ? fingerprint(band).digest : 0;
        return description;
    });
}

} // namespace

void describe_boards(const cli::Arguments& arguments) {
    const Resources resources = resources_for(arguments);
    cli::Reporter reporter(arguments);
    cli::for_each_source_name(arguments, [&](const std::string& name) {
        ending_all_on_failure([&] { describe_board(name, arguments, resources, reporter); });
    });
}

} // namespace vivace::mpi
