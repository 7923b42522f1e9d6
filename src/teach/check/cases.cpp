#include <algorithm>
#include <bit>
#include <set>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/life_like.hpp"
#include "core/rule/two_state.hpp"
#include "teach/check/boards.hpp"
#include "teach/check/model.hpp"

namespace vivace {
namespace {

using teach::Board;
using teach::Model;

constexpr std::size_t most_test_cases = 100'000;

/// The classic mistakes, each rule that differs in one count, and each side and offset mishandled.
std::vector<Model> models_to_catch(const Model& right) {
    std::vector<Model> models;
    for (const teach::Suspect& suspect : teach::usual_suspects(right)) {
        models.push_back(suspect.model);
    }
    for (int flipped = 0; flipped < 18; ++flipped) {
        detail::RuleTable table;
        for (unsigned cells = 0; cells < detail::neighbourhood_count; ++cells) {
            const int count = std::popcount(cells) + ((cells & detail::centre_bit) != 0 ? 8 : 0);
            table[cells] = right.rule.next(cells) != (count == flipped);
        }
        models.emplace_back(right).rule = detail::write_spelled_rule({table});
    }
    for (std::size_t index = 0; index < 16; ++index) {
        if (const auto side = static_cast<Model::Side>(index / 4); side != right.sides[0]) {
            models.emplace_back(right).sides[index % 4] = side;
        }
    }
    return models;
}

/// A board of this shape that many of `models` get wrong, found by climbing. Those are taken out.
Board most_telling(int rows, int columns, const Model& right, std::vector<Model>& models,
                   std::mt19937& random) {
    Board best = teach::random_board(rows, columns, 45, random);
    std::vector<Model> missed = models;
    for (int turn = 0; turn < 400 && !missed.empty(); ++turn) {
        // A whole block, since no single cell brings a rare neighbourhood any closer.
        const Board block = teach::random_board(3, 3, random() % 5 * 25, random);
        const std::size_t top = random() % (rows - 2);
        const std::size_t left = random() % (columns - 2);
        Board board = best;
        for (std::size_t row = 0; row < 3; ++row) {
            std::ranges::copy(block[row], board[top + row].begin() + left);
        }
        const Board expected = right.step(board);
        std::vector<Model> passing;
        std::ranges::copy_if(models, std::back_inserter(passing),
                             [&](const Model& model) { return model.step(board) == expected; });
        if (passing.size() <= missed.size()) {
            best = board;
            missed = std::move(passing);
        }
    }
    models = std::move(missed);
    return best;
}

} // namespace

std::vector<TestCase> test_cases(std::size_t count, const CheckOptions& options) {
    if (count > most_test_cases) {
        throw Error(fmt::format("{} cases are too many; ask for at most 100,000", count));
    }
    const Model right = teach::right_model(options);
    std::mt19937 random(289);
    std::vector<TestCase> cases;
    std::set<Board> given;
    const auto add = [&](const Board& board) {
        if (cases.size() < count && given.insert(board).second) {
            cases.push_back({board, right.step(board)});
        }
    };
    // A wide board and a tall one, which also catch swapped rows and columns.
    std::vector<Model> uncaught = models_to_catch(right);
    add(most_telling(6, 8, right, uncaught, random));
    add(most_telling(9, 7, right, uncaught, random));
    // Solutions often treat thin boards apart, and judges often lack them.
    add({{1}, {0}, {1}, {1}, {1}, {0}, {1}, {1}, {1}, {1}});
    add({{1, 1, 1, 1, 0, 1, 1, 1, 0, 1}});
    add({{1}});
    add({{0}});
    add({{1, 1}, {1, 0}});
    for (const unsigned percent : {38, 100, 0}) {
        add(teach::random_board(teach::promised_side, teach::promised_side, percent, random));
    }
    while (cases.size() < count) {
        // Small boards are the ones that a student can read.
        const unsigned most = cases.size() % 4 == 0 ? teach::promised_side : 6;
        const int rows = static_cast<int>(1 + (random() % most));
        const int columns = static_cast<int>(1 + (random() % most));
        add(teach::random_board(rows, columns, 25 + (random() % 50), random));
    }
    return cases;
}

} // namespace vivace
