#include <numeric>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vivace/vivace.hpp>

#include "support/state_rules.hpp"

namespace vivace {
namespace {

using test::between;
using test::Matrix;
using testing::HasSubstr;
using testing::ThrowsMessage;

Matrix stepped(Matrix board, const StepOptions& options = {}) {
    step(board, options);
    return board;
}

Matrix naively(Matrix board, const StepOptions& options) {
    for (Integer done = 0; done < options.generations; done += 1) {
        board = test::naive_step(board, options.rule, options.edges);
    }
    return board;
}

using Bytes = std::vector<std::uint8_t>;

Bytes bytes_of(const Matrix& board) {
    Bytes cells;
    for (const auto& row : board) {
        cells.insert(cells.end(), row.begin(), row.end());
    }
    return cells;
}

/// Life, or another rule that only counts neighbours.
Rule counting_rule(test::Random& random) {
    std::string births = "B";
    std::string survivals = "/S";
    for (char count = '0'; count <= '8'; ++count) {
        births.append(count == '0' ? 0 : random() % 2, count);
        survivals.append(random() % 2, count);
    }
    return random() % 8 == 0 ? Rule() : Rule(births + survivals);
}

StepOptions random_options(test::Random& random) {
    return {.generations = random() % 2 == 0 ? 1 : between(random, 0, 8),
            .rule = test::random_rule(random, false),
            .edges = random() % 2 == 0 ? Edges::dead : Edges::wrap};
}

TEST(Step, GivesTheTextbookAnswers) {
    EXPECT_EQ(stepped({{0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {0, 0, 0}}),
              (Matrix{{0, 0, 0}, {1, 0, 1}, {0, 1, 1}, {0, 1, 0}}));
    EXPECT_EQ(stepped({{1, 1}, {1, 0}}), (Matrix{{1, 1}, {1, 1}}));
}

TEST(Step, TakesEveryShape) {
    EXPECT_EQ(stepped({}), Matrix{});
    EXPECT_EQ(stepped({{}, {}}, {.generations = 5}), (Matrix{{}, {}}));
    test::Random random(1);
    for (const int width :
         {1, 2, 3, 15, 16, 17, 61, 62, 63, 64, 65, 126, 127, 128, 511, 512, 513, 33000}) {
        for (const int height : {1, 2, width < 100 ? 600 : 5}) {
            for (const Edges edges : {Edges::dead, Edges::wrap}) {
                const Matrix board = test::random_matrix(random, width, height);
                const Matrix expected = test::naive_step(board, {}, edges);
                test::for_each_simd([&] {
                    EXPECT_TRUE(stepped(board, {.edges = edges}) == expected)
                        << width << "x" << height;
                });
            }
        }
    }
}

TEST(Step, ThreadsGiveTheSameCells) {
    test::Random random(2);
    const Matrix board = test::random_matrix(random, 2100, 3001);
    for (const Edges edges : {Edges::dead, Edges::wrap}) {
        EXPECT_TRUE(stepped(board, {.edges = edges, .threads = 3}) ==
                    stepped(board, {.edges = edges, .threads = 1}));
    }
}

template <class Cell>
void check_strided_buffers() {
    test::Random random(sizeof(Cell));
    for (int round = 0; round < 40; ++round) {
        const std::int64_t width = between(random, 1, 150);
        const std::int64_t height = between(random, 1, 80);
        const Matrix board = test::random_matrix(random, width, height);
        const StepOptions options = random_options(random);
        const Matrix expected = naively(board, options);

        const std::int64_t gap = between(random, 1, 2);
        const bool by_columns = random() % 2 == 0;
        const std::int64_t line = (gap * (by_columns ? height : width)) + 3;
        const std::int64_t row_stride = (by_columns ? gap : line) * (random() % 2 == 0 ? 1 : -1);
        const std::int64_t column_stride = (by_columns ? line : gap) * (random() % 2 == 0 ? 1 : -1);
        const std::int64_t size = line * (by_columns ? width : height);
        const std::int64_t origin = std::max<std::int64_t>(0, -row_stride * (height - 1)) +
                                    std::max<std::int64_t>(0, -column_stride * (width - 1));
        // The cells in between are set, so that reading or writing one shows.
        const auto lay_out = [&](const Matrix& cells) {
            auto buffer = std::make_unique<Cell[]>(size);
            std::fill_n(buffer.get(), size, static_cast<Cell>(7));
            for (std::int64_t y = 0; y < height; ++y) {
                for (std::int64_t x = 0; x < width; ++x) {
                    buffer[origin + (y * row_stride) + (x * column_stride)] = cells[y][x];
                }
            }
            return buffer;
        };
        const auto wanted = lay_out(expected);
        test::for_each_simd([&] {
            const auto buffer = lay_out(board);
            step(MatrixView<Cell>{&buffer[origin], board.size(), board[0].size(), row_stride,
                                  column_stride},
                 options);
            EXPECT_TRUE(std::equal(buffer.get(), buffer.get() + size, wanted.get()))
                << "round " << round;
        });
    }
}

TEST(Step, TakesStridedBuffersOfEveryType) {
    check_strided_buffers<bool>();
    check_strided_buffers<std::int16_t>();
    check_strided_buffers<int>();
    check_strided_buffers<std::uint64_t>();
}

TEST(Step, NamesABadCellAndChangesNothing) {
    test::Random random(3);
    for (const int bad : {2, -1, 256, 1 << 30}) {
        for (const int column : {0, 40, 69}) {
            Matrix board = test::random_matrix(random, 70, 9);
            board[8][column] = bad;
            const Matrix before = board;
            const std::string place = "row 9, column " + std::to_string(column + 1);
            test::for_each_simd([&] {
                for (const int generations : {0, 1, 9}) {
                    EXPECT_THAT([&] { step(board, {.generations = generations}); },
                                ThrowsMessage<Error>(testing::AllOf(
                                    HasSubstr(place), HasSubstr("holds " + std::to_string(bad)))));
                    EXPECT_EQ(board, before);
                }
            });
        }
    }
}

TEST(Step, RefusesWhatItCannotDo) {
    Matrix ragged = {{1, 1, 1}, {1, 1, 1}, {1, 1}};
    EXPECT_THAT([&] { step(ragged); },
                ThrowsMessage<Error>(HasSubstr("row 3 (board[2]) has 2 cells")));
    Matrix board = {{1, 1, 1}};
    EXPECT_THROW(step(board, {.generations = -1}), Error);
    EXPECT_THROW(step(board, {.rule = "B0/S8"}), Error);
    EXPECT_THROW(step(board, {.threads = -1}), Error);
    EXPECT_THROW(step(MatrixView<int>{board[0].data(), 2, 3, 0}), Error);
    EXPECT_THROW(step(MatrixView<int>{nullptr, 2, 3}), Error);
    EXPECT_THROW(
        step(board, {.generations = 1'000'000, .progress = [](const Progress&) { return false; }}),
        Error);
    EXPECT_EQ(board, (Matrix{{1, 1, 1}}));
}

TEST(Step, SkipsToAHugeGeneration) {
    // A glider crosses a 7 x 7 torus in 28 generations, and 10^30 leaves 8 over.
    const Matrix glider = test::from_picture(
        {".O.....", "..O....", "OOO....", ".......", ".......", ".......", "......."});
    EXPECT_EQ(stepped(glider, {.generations = Integer::parse("10^30"), .edges = Edges::wrap}),
              naively(glider, {.generations = 8, .edges = Edges::wrap}));
}

TEST(Step, TakesATallThinBoardUnderAnyRule) {
    test::Random random(5);
    for (const std::size_t width : {1, 3, 8, 9, 32}) {
        const Matrix board = test::random_matrix(random, width, 1100);
        for (int round = 0; round < 4; ++round) {
            const StepOptions options = random_options(random);
            Bytes cells = bytes_of(board);
            step(MatrixView<std::uint8_t>{cells.data(), 1100, width}, options);
            EXPECT_TRUE(cells == bytes_of(naively(board, options))) << width;
        }
    }
}

TEST(Step, TakesANarrowArrayUnderAnyRule) {
    test::Random random(6);
    for (const std::size_t width : {2, 3, 7, 8, 9, 31, 63, 64, 65, 128, 129, 255, 512}) {
        for (const std::size_t height : {1, 2, 9, width < 100 ? 300 : 20}) {
            const Matrix board = test::random_matrix(random, width, height);
            StepOptions options = random_options(random);
            options.generations = width > 200 ? 2 : between(random, 1, 4);
            const Bytes expected = bytes_of(naively(board, options));
            test::for_each_simd([&] {
                Bytes cells = bytes_of(board);
                step(MatrixView<std::uint8_t>{cells.data(), height, width}, options);
                EXPECT_TRUE(cells == expected) << width << "x" << height;
            });
        }
    }
}

TEST(Step, TakesANarrowArrayThroughALongRun) {
    test::Random random(7);
    for (const std::size_t width : {11, 33, 64}) {
        const Matrix board = test::random_matrix(random, width, 130);
        const StepOptions options{.generations = 1100 / width, .edges = Edges::wrap};
        Bytes cells = bytes_of(board);
        step(MatrixView<std::uint8_t>{cells.data(), 130, width}, options);
        EXPECT_TRUE(cells == bytes_of(naively(board, options))) << width;
    }
}

TEST(Step, LeavesTheBoardWhenGivenAnother) {
    const Matrix board = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {0, 0, 0}};
    const Matrix expected = {{0, 0, 0}, {1, 0, 1}, {0, 1, 1}, {0, 1, 0}};
    Matrix later;
    step(board, later);
    EXPECT_EQ(later, expected);
    EXPECT_EQ(trajectory(board, {.generations = 1}), (std::vector{board, expected}));

    const Bytes cells = bytes_of(board);
    const MatrixView<const std::uint8_t> view{cells.data(), 4, 3};
    std::vector<int> by_columns(12, 7);
    step(view, MatrixView<int>{by_columns.data(), 4, 3, 1, 4});
    EXPECT_EQ(by_columns, (std::vector{0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0}));
    EXPECT_THROW(step(view, MatrixView<int>{by_columns.data(), 3, 4}), Error);
    EXPECT_THROW(trajectory(view, {}, 0), Error);
    EXPECT_THROW(trajectory(view, {.generations = Integer::parse("10^30")}), MemoryError);
}

TEST(Step, TakesIntegerStatesUnderAnyRule) {
    test::Random random(7);
    for (const Rule rule : {"345/2/4", "/2/200", "WireWorld", "R2,C0,M1,S5..9,B6..8,NM"}) {
        const Matrix board = test::random_states(random, 70, 9, rule.states());
        const Pattern later =
            test::advanced(test::pattern_of_states(board, rule, {70, 9, Edges::wrap}), 3);
        Matrix expected = board;
        for (int cell = 0; cell < 70 * 9; ++cell) {
            expected[cell / 70][cell % 70] = later.state(cell % 70, cell / 70);
        }
        const StepOptions options{.generations = 3, .rule = rule, .edges = Edges::wrap};
        EXPECT_EQ(stepped(board, options), expected) << rule.to_string();
        Bytes cells = bytes_of(board);
        step(MatrixView<std::uint8_t>{cells.data(), 9, 70}, options);
        EXPECT_EQ(cells, bytes_of(expected)) << rule.to_string();
    }
    EXPECT_THAT([] { stepped({{0, 4}}, {.rule = "345/2/4"}); },
                ThrowsMessage<Error>(HasSubstr("holds 4, but a cell must be from 0 to 3")));
    bool cell = true;
    EXPECT_THAT([&] { step(MatrixView<bool>{&cell, 1, 1}, {.rule = "345/2/4"}); },
                ThrowsMessage<Error>(HasSubstr("bools hold only 2")));
}

TEST(Stack, EachBoardRunsOnItsOwnAmongThreads) {
    test::Random random(4);
    for (int round = 0; round < 20; ++round) {
        const std::size_t width = round == 0 ? 67 : round == 1 ? 16 : between(random, 1, 20);
        const std::size_t height = round == 1 ? 4 : between(random, 1, 5);
        const std::size_t count = round % 4 == 3 ? 2 : between(random, 128, 600);
        StepOptions options = random_options(random);
        options.threads = 1 + (round % 3);
        for (std::size_t i = 0; round % 3 == 2 && i < count; ++i) {
            options.rules.push_back(round % 2 == 0 ? counting_rule(random)
                                                   : test::random_rule(random, false));
        }
        const std::int64_t every = between(random, 1, 3);
        Bytes start;
        Bytes expected;
        Bytes frames;
        std::vector<std::int64_t> expected_populations;
        for (std::size_t i = 0; i < count; ++i) {
            Matrix board = test::random_matrix(random, width, height);
            for (int generation = 0; generation <= options.generations; ++generation) {
                const Bytes cells = bytes_of(board);
                const auto add_if = [&](bool is_wanted, Bytes& all) {
                    all.insert(all.end(), cells.begin(), is_wanted ? cells.end() : cells.begin());
                };
                add_if(generation == 0, start);
                add_if(generation == options.generations, expected);
                add_if(generation % every == 0, frames);
                expected_populations.push_back(std::accumulate(cells.begin(), cells.end(), 0));
                board = test::naive_step(
                    board, options.rules.empty() ? options.rule : options.rules[i], options.edges);
            }
        }
        test::for_each_simd([&] {
            Bytes cells = start;
            const StackView<std::uint8_t> stack{{cells.data(), height, width}, count};
            EXPECT_TRUE(trajectory(stack, options, every) == frames) << "round " << round;

            Bytes later(cells.size());
            step(stack, StackView<std::uint8_t>{{later.data(), height, width}, count}, options);
            EXPECT_TRUE(later == expected && cells == start) << "round " << round;

            std::vector<std::int64_t> populations(expected_populations.size(), -1);
            StepOptions counting = options;
            counting.populations = populations;
            step(stack, counting);
            EXPECT_TRUE(cells == expected) << "round " << round;
            EXPECT_TRUE(populations == expected_populations) << "round " << round;
        });
    }
}

TEST(Stack, BoardsUnderAGenerationsRuleRunTogether) {
    test::Random random(8);
    for (int round = 0; round < 6; ++round) {
        const Rule rule = round == 0 ? Rule("23/3/2") : test::random_generations_rule(random);
        const Grid grid(7, 3, round % 2 == 0 ? Edges::wrap : Edges::dead);
        Bytes start;
        Bytes expected;
        constexpr std::size_t count = 150;
        std::vector<std::int64_t> last_changes(count);
        for (std::size_t i = 0; i < count; ++i) {
            const Matrix board = test::random_states(random, 7, 3, rule.states());
            const Pattern later = test::advanced(test::pattern_of_states(board, rule, grid), 4);
            std::ranges::copy(bytes_of(board), std::back_inserter(start));
            std::ranges::copy(bytes_of(later.to_matrix()), std::back_inserter(expected));
            const Bytes sooner =
                bytes_of(test::advanced(test::pattern_of_states(board, rule, grid), 3).to_matrix());
            last_changes[i] = std::inner_product(sooner.begin(), sooner.end(), expected.end() - 21,
                                                 0, std::plus(), std::not_equal_to());
        }
        test::for_each_simd([&] {
            Bytes cells = start;
            std::vector<std::int64_t> activity(4 * count);
            step(StackView<std::uint8_t>{{cells.data(), 3, 7}, count},
                 {.generations = 4,
                  .rule = rule,
                  .edges = round % 2 == 0 ? Edges::wrap : Edges::dead,
                  .activity = round < 4 ? std::span(activity) : std::span<std::int64_t>()});
            EXPECT_TRUE(cells == expected) << rule.to_string();
            for (std::size_t i = 0; i < count && round < 4; ++i) {
                EXPECT_EQ(activity[(4 * i) + 3], last_changes[i]) << rule.to_string();
            }
        });
    }
}

TEST(Stack, AnErrorOrACancellationChangesNothing) {
    std::vector<int> cells(600 * std::size_t{9}, 1);
    const StackView<int> stack{{cells.data(), 3, 3}, 600};
    EXPECT_THROW(step(stack, {.threads = 1, .progress = [](const Progress&) { return false; }}),
                 Cancelled);
    EXPECT_THAT([&] { step(stack, {.rules = {Rule(), Rule()}}); },
                ThrowsMessage<Error>(HasSubstr("2 rules for 600 boards")));
    std::vector<std::int64_t> too_few(600);
    EXPECT_THROW(step(stack, {.populations = too_few}), Error);
    cells.back() = 3;
    EXPECT_THAT([&] { step(stack); },
                ThrowsMessage<Error>(HasSubstr("board 600 of the stack: row 3, column 3")));
    EXPECT_EQ(std::ranges::count(cells, 1), std::ssize(cells) - 1);
}

TEST(Rows, ComeOutSoonAfterTheyGoIn) {
    test::Random random(6);
    for (int round = 0; round < 100; ++round) {
        const Matrix board =
            test::random_matrix(random, between(random, 1, 70), between(random, 1, 60));
        const StepOptions options = random_options(random);
        Matrix later;
        std::size_t read = 0;
        const auto write = [&](const std::vector<int>& row) {
            EXPECT_LE(read - later.size(), (4 * options.generations) + 1);
            later.push_back(row);
        };
        const auto read_any = [&](std::int64_t y, std::vector<int>& row) {
            row = board.at(y);
            ++read;
        };
        if (options.edges == Edges::wrap) {
            step_rows(std::ssize(board), read_any, write, options);
        } else {
            step_rows(
                [&](std::vector<int>& row) {
                    const bool has_more = read < board.size();
                    if (has_more) {
                        read_any(static_cast<std::int64_t>(read), row);
                    }
                    return has_more;
                },
                write, options);
        }
        EXPECT_EQ(later, naively(board, options)) << "round " << round;
    }
}

TEST(Rows, ABadOneIsNamed) {
    const auto step_all = [](const Matrix& board) {
        step_rows(
            std::ssize(board), [&](std::int64_t y, std::vector<int>& row) { row = board[y]; },
            [](const std::vector<int>&) {});
    };
    EXPECT_THAT([&] { step_all({{1, 1}, {1, 1}, {1}}); },
                ThrowsMessage<Error>(HasSubstr("row 3 (board[2]) has 1 cells")));
    EXPECT_THAT([&] { step_all({{1, 1}, {1, 5}}); },
                ThrowsMessage<Error>(HasSubstr("row 2, column 2 (board[1][1]) holds 5")));
    EXPECT_THROW(step_rows([](std::vector<int>&) { return false; }, [](const std::vector<int>&) {},
                           {.edges = Edges::wrap}),
                 Error);
}

} // namespace
} // namespace vivace
