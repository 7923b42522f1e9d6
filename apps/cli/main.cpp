#include "commands/commands.hpp"
#include "core/work.hpp"
#include "frame/interrupt.hpp"
#include "platform/terminal.hpp"

int main(int argc, char** argv) {
    using namespace vivace::cli;
    const Program program{
        .name = "vivace",
        .description = "Computes Conway's Game of Life and its relatives, exactly and fast.",
        .commands =
            {
                run_command(),
                check_solution_command(),
                explain_command(),
                info_command(),
                identify_command(),
                objects_command(),
                find_command(),
                parent_command(),
                search_command(),
                soup_command(),
                census_command(),
                render_command(),
                play_command(),
                view_command(),
                devices_command(),
            },
        .examples = {{"vivace run \"[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\"", "the next generation"},
                     {"vivace check solution.py", "judge your own solution"},
                     {"vivace run gun.rle -n 1e6 -o later.rle", "advance a file"},
                     {"vivace info gosper-gun -n 1e100", "the population, far ahead"}},
    };
    // Not for `vivace-mpi`, whose ranks may only stop together.
    const vivace::detail::Work work([](const vivace::Progress&) {
        throw_if_signal_unanswered();
        return true;
    });
    // After a double click, or with a file dropped on it, the help would vanish unread.
    if (std::error_code ignored;
        vivace::platform::has_own_terminal() &&
        (argc == 1 || (argc == 2 && std::filesystem::is_regular_file(argv[1], ignored)))) {
        const char* const words[] = {argv[0], "view", argv[1]};
        return run_program(program, argc + 1, words);
    }
    return run_program(program, argc, argv);
}
