
#include "commands.hpp"
#include "commands/commands.hpp"
#include "frame/console.hpp"
#include "options/options.hpp"
#include "world.hpp"

namespace {

using namespace vivace;

/// A command of `vivace`, with its help and options, but done by all ranks on the dense engine.
cli::Command spread(cli::Command command, void (*run)(const cli::Arguments&),
                    const cli::Example& example) {
    std::erase_if(command.groups, [](const cli::OptionGroup& group) {
        return group.title == cli::random_options().title;
    });
    for (cli::OptionGroup& group : command.groups) {
        std::erase_if(group.options,
                      [](const cli::Option& option) { return option.name == "--device"; });
        for (cli::Option& option : group.options) {
            if (option.name == "--engine") {
                static constexpr std::string_view engines[] = {"auto", "dense"};
                option.choices = engines;
            } else if (option.name == "--threads" || option.name == "--memory") {
                option.fallback = "for each rank, an equal share of its machine";
            }
        }
    }
    command.examples = {example};
    command.run = [run](const cli::Arguments& arguments) {
        cli::spellings().erase("engine"); // There is no other to turn to.
        mpi::ending_all_on_failure([&] { run(arguments); });
    };
    return command;
}

} // namespace

int main(int argc, char** argv) {
    const mpi::Session session(argc, argv);
    cli::set_silent(!mpi::is_root());

    const cli::Example run_example{
        "mpirun -n 4 vivace-mpi run big.pbm -n 1000 --edges wrap -o out.pbm",
        "each rank reads, advances and writes a quarter of the rows"};
    const cli::Program program{
        .name = "vivace-mpi",
        .description = "Vivace on many machines. Each rank holds a band of a board's rows, and the "
                       "results are those of vivace, bit for bit. Boards have dead or wrapped "
                       "edges; large ones are PBM files, which all ranks must be able to reach.",
        .commands =
            {
                spread(cli::run_command(), mpi::run_board, run_example),
                spread(cli::info_command(), mpi::describe_boards,
                       {"mpirun -n 4 vivace-mpi info big.pbm -n 1000 --every 100",
                        "the population as the board runs"}),
                spread(cli::soup_command(), mpi::make_soup,
                       {"mpirun -n 4 vivace-mpi soup 200000x200000 --seed big -o big.pbm",
                        "each rank makes and writes its own rows"}),
                spread(cli::census_command(), mpi::take_census,
                       {"mpirun -n 4 vivace-mpi census --soups 1e8 --checkpoint mine.census",
                        "each rank runs a quarter of the soups"}),
            },
        .examples = {run_example},
    };
    return run_program(program, argc, argv);
}
