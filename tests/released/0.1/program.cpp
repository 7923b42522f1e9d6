// Uses each public header as a program written against this release would.
#include <cstdint>
#include <iostream>
#include <vector>

#include <vivace/vivace.hpp>

namespace {

using namespace vivace;

void boards() {
    std::vector<std::vector<int>> board = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {0, 0, 0}};
    step(board);
    step(board, {2, "B36/S23", Edges::wrap, 1, [](const Progress&) { return true; }});
    std::cout << to_string(Pattern(board), Format::json);

    std::vector<std::uint8_t> cells(64);
    cells[0] = cells[1] = cells[2] = 1;
    step(MatrixView<std::uint8_t>{cells.data(), 8, 8}, {.generations = 101, .edges = Edges::wrap});
    std::cout << int{cells[57]} << int{cells[0]} << '\n';
    std::cout << Pattern({{1, 1}, {1, 0}}).grid().to_string() << '\n';
    std::cout << Pattern({{1, 0}, {0, 1}, {1, 1}}).to_matrix().size() << '\n';
}

void patterns() {
    const Pattern glider = parse("bo$2bo$3o!", {.format = Format::rle, .pick = 1});
    Pattern pair = glider | glider.flipped_x().flipped_y().rotated(3).translated(20, -4);
    pair.set(-5, 0, 2); // NOLINT(modernize-use-bool-literals): any number but 0 means alive.
    pair.set(1, 0, false);
    pair.set_comments({"two gliders"});
    pair.set_generation(7);
    pair.set_rule("HighLife");
    std::cout << to_string(pair) << pair.digest() << ' ' << pair.get(-5, 0) << '\n';
    std::cout << (pair & glider).population() << (pair - glider).population()
              << pair.cropped({0, 0, 2, 3}).population() << (pair == glider) << '\n';
    write(pair, "pair.mc.gz", {.format = Format::mc});
    std::cout << (read("pair.mc.gz") == pair) << '\n';

    const Rule rule("b2-a/s12");
    std::cout << rule.to_string() << rule.next(0b100'000'001) << rule.has_b0() << '\n';
    const Grid grid = Grid::parse("K30*,20");
    std::cout << grid.to_string() << grid.mirrors_x() << grid.is_board() << grid.width() << '\n';
}

void universes() {
    Universe universe(parse("gosper-gun"), {Engine::hash, 1, 1U << 28U});
    std::cout << universe.advance(Integer::parse("3e29")) << ' ' << universe.generation() << ' '
              << universe.population() << ' ' << universe.bounds()->width << ' '
              << to_string(universe.engine()) << ' ' << universe.snapshot().digest() << '\n';
    for (const int shade : universe.view({0, 0, 4, 2, 3})) {
        std::cout << shade << ' ';
    }
    std::cout << (Integer::power_of_two(100) / 7) % 1000 << '\n';
}

void analysis() {
    const Identity ship = identify(parse("lwss"), {.limit = 100});
    std::cout << to_string(ship.kind) << ' ' << *ship.period << ' ' << ship.speed << ' '
              << ship.apgcode << ' ' << ship.name << ' ' << *ship.heat << '\n';
    const Identity ash = identify(parse("r-pentomino"));
    for (const auto& [apgcode, name, count] : ash.objects) {
        std::cout << apgcode << ' ' << count << ' ';
    }
    std::cout << *ash.settles_at << '\n';
    std::cout << soup(20, 10, {"demo", 0.3, Symmetry::d2, Rule(), Edges::wrap}).digest() << '\n';
    Census found = census(10, {.seed = "demo"});
    found += census(10, {.seed = "demo", .first = 10, .threads = 1});
    const Census::Object& commonest = found.objects.front();
    std::cout << found.soups << ' ' << found.unsettled << ' ' << commonest.name << ' '
              << commonest.count << ' ' << commonest.first_soup << '\n';
    std::cout << to_png(parse("glider"), {.scale = 4, .theme = Theme::light}).substr(1, 3)
              << render(parse("blinker"), "blinker.gif", {.frames = 2}) << '\n';
}

template <class Thrown, class Action>
void print_whether_it_throws(const Action& action) {
    try {
        action();
        std::cout << "returned\n";
    } catch (const Thrown&) {
        std::cout << "threw\n";
    }
}

} // namespace

int main() { // NOLINT(bugprone-exception-escape): that fails the test, as it should.
    boards();
    patterns();
    universes();
    analysis();
    print_whether_it_throws<Error>([] { read("missing.rle"); });
    print_whether_it_throws<MemoryError>([] { soup(100'000, 100'000, {.memory = 1U << 20U}); });
    print_whether_it_throws<Cancelled>([] {
        auto board = soup(300, 300).to_matrix();
        step(board, {.generations = 1'000'000, .progress = [](const Progress&) { return false; }});
    });
}
