// Uses what this release added, as a program written from its manual would.
#include <cstdint>
#include <iostream>
#include <vector>

#include <vivace/vivace.hpp>

namespace {

using namespace vivace;
using Board = std::vector<std::vector<int>>;

void boards() {
    const Board board = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {0, 0, 0}};
    Board out = board;
    step(board, out, {.generations = 2});
    std::cout << Pattern(out) << trajectory(board, {.generations = 4}, 2).size() << '\n';

    std::vector<std::uint8_t> cells(32);
    cells[4] = cells[5] = cells[6] = cells[20] = cells[21] = cells[22] = 1;
    std::vector<std::int64_t> populations(6);
    step(StackView<std::uint8_t>{{cells.data(), 4, 4}, 2},
         {.generations = 2, .rules = {"B3/S23", "B2/S"}, .populations = populations});
    for (const std::int64_t population : populations) {
        std::cout << population << ' ';
    }

    int rows_read = 0;
    const auto read = [&](std::vector<int>& row) {
        row.assign(3, rows_read % 4 == 1 ? 1 : 0);
        return ++rows_read <= 1000;
    };
    int in_middle_column = 0;
    const auto write = [&](const std::vector<int>& row) { in_middle_column += row[1]; };
    step_rows(read, write, {.generations = 5});
    std::cout << in_middle_column << '\n';
}

void algebra() {
    const auto glider = Pattern::from_cells({{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}});
    for (const auto& [x, y] : glider.advanced(4'000'000'000'000).cells()) {
        std::cout << x << ", " << y << '\n';
    }
    const Pattern fleet = glider.tiled(1'000'000, 1'000'000, 16, 16);
    std::cout << count_matches(fleet, glider) << ' '
              << replace_matches(fleet, glider, parse("block")).population() << '\n';
    const Pattern pair = union_of({glider, glider.rotated().translated(20, 0)});
    for (const Match& match : find_matches(pair, glider)) {
        std::cout << match.bounds.x << ' ' << to_string(match.orientation) << match.phase << '\n';
    }
    std::cout << (pair ^ glider).population() << (glider <= pair) << glider.is_disjoint(pair)
              << (glider.rotated().canonical() == glider.canonical()) << ' '
              << envelope(glider, 8).population() << '\n';
    for (const Object& object : objects(pair)) {
        std::cout << object.apgcode << ' ' << object.name << object.pattern.population() << '\n';
    }
    std::cout << object_at(pair, 1, 0).value().name << '\n';
}

void states() {
    const Rule rule("WireWorld", {.folders = {"."}});
    Pattern wire({{1, 3, 3}}, rule);
    wire.set_state(2, 0, 2);
    std::cout << rule.states() << ' ' << rule.colour(1) << ' ' << rule.state_name(3) << ' '
              << wire.advanced().state(1, 0) << wire.get(2, 0) << '\n';
    const Universe universe(wire, {.engine = Engine::blocks});
    for (const int state : universe.view_states({0, 0, 3, 1, 0})) {
        std::cout << state << ' ';
    }
    std::cout << to_string(wire);
}

void searches() {
    const Pattern glider = parse("glider");
    const Parent parent = find_parent(glider, {.generations = 2, .threads = 1});
    std::cout << (parent.outcome == Parent::Outcome::found)
              << (parent.pattern.value().advanced(2).digest() == glider.digest()) << '\n';
    Search search(4, 4, {.period = 4, .dx = 1, .dy = 1});
    const Identity ship = identify(search.next().value());
    std::cout << ship.name << ' ' << ship.min_rule.value().to_string() << ' ' << ship.mod.value()
              << ' ' << ship.symmetry << ' ' << search.next().has_value() << '\n';

    const CensusOptions options{.seed = "demo",
                                .symmetry = Symmetry::d4_plus1,
                                .inflations = 1,
                                .samples = 10,
                                .longest = 1};
    const Census found = census(5, options);
    std::cout << found.longest.at(0).soup << ' ' << found.longest.at(0).settles_at << ' '
              << haul(found, options).substr(0, 8) << '\n';
}

} // namespace

int main() { // NOLINT(bugprone-exception-escape): that fails the test, as it should.
    boards();
    algebra();
    states();
    searches();
}
