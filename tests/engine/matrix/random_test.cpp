#include <cmath>
#include <numeric>
#include <utility>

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

/// docs/random.md, a cell at a time. It shares no code with the engine.
class PlainDice {
public:
    using U64 = std::uint64_t;

    static U64 mix(U64 z) {
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
        return z ^ (z >> 31);
    }
    static U64 draw(U64 key, U64 n) { return mix(key + ((n + 1) * 0x9E3779B97F4A7C15)); }

    explicit PlainDice(const RandomUpdates& random, U64 board = 0)
        : key_(draw(*random.seed + mix(board), 0)),
          synchrony_(std::llround(random.synchrony * 0x1p32)),
          noise_(std::llround(random.noise * 0x1p32)) {}

    /// The generation after `now`, where the rule alone would give `ruled`.
    Matrix next(const Matrix& now, Matrix ruled, U64 generation) const {
        const U64 update_key = draw(key_, 2 * generation);
        const U64 noise_key = draw(key_, (2 * generation) + 1);
        for (std::size_t y = 0; y < now.size(); ++y) {
            const std::size_t width = now[y].size();
            for (std::size_t x = 0; x < width; ++x) {
                const U64 word = (y * ((width + 63) / 64)) + (x / 64);
                if (!is_below(synchrony_, update_key, word, x % 64)) {
                    ruled[y][x] = now[y][x];
                }
                ruled[y][x] ^= noise_ >= 1 << 25 && is_below(noise_, noise_key, word, x % 64);
            }
            if (noise_ > 0 && noise_ < 1 << 25) {
                flip_rarely(ruled[y], draw(noise_key, y));
            }
        }
        return ruled;
    }

private:
    static bool is_below(U64 chance, U64 key, U64 word, U64 bit) {
        U64 number = 0;
        for (U64 digit = 0; digit < 32; ++digit) {
            number = (2 * number) + ((draw(key, (32 * word) + digit) >> bit) & 1);
        }
        return number < chance;
    }

    void flip_rarely(std::vector<int>& row, U64 key) const {
        U64 draws = 0;
        U64 number = 0;
        Integer bar;
        int passed = 0;
        for (int& cell : row) {
            if (passed % 1024 == 0) {
                number = draw(key, draws++);
                bar = ~U64{0};
            }
            bar = bar - ((bar * noise_) >> 32);
            cell ^= bar <= number;
            passed = bar <= number ? 0 : passed + 1;
        }
    }

    U64 key_;
    U64 synchrony_;
    U64 noise_;
};

RandomUpdates any_chances(test::Random& random, int round) {
    constexpr std::array synchronies{0.9, 1.0, 0.5, 0.0, 1 / 3.0, 1 - 0x1p-32, 0.01};
    constexpr std::array noises{0.0, 0.004, 0.3, 1.0, 0x1p-7};
    return {synchronies[round % 7], round % 35 == 15 ? 1e-3 : noises[round % 5], random()};
}

std::int64_t differences(const Matrix& a, const Matrix& b) {
    std::int64_t count = 0;
    for (std::size_t y = 0; y < a.size(); ++y) {
        count = std::transform_reduce(a[y].begin(), a[y].end(), b[y].begin(), count, std::plus(),
                                      std::not_equal_to());
    }
    return count;
}

std::int64_t live_cells(const Matrix& board) {
    return differences(board, Matrix(board.size(), std::vector<int>(board[0].size())));
}

std::vector<int> flattened(const std::vector<Matrix>& boards) {
    std::vector<int> cells;
    for (const Matrix& board : boards) {
        for (const std::vector<int>& row : board) {
            cells.insert(cells.end(), row.begin(), row.end());
        }
    }
    return cells;
}

/// Large enough for two threads.
Pattern large_soup(test::Random& random) {
    Pattern soup = test::pattern_of(test::random_matrix(random, 99, 51)).tiled(21, 21, 99, 51);
    soup.set_grid({2079, 1071});
    return soup;
}

TEST(RandomUpdates, ThePlainGeneratorIsSplitMix64) {
    EXPECT_EQ(PlainDice::draw(1234567, 0), 6457827717110365317U);
    EXPECT_EQ(PlainDice::draw(1234567, 4), 16408922859458223821U);
}

TEST(RandomUpdates, FollowTheManualOnEveryGridAndRuleInAnyStages) {
    test::Random random(1);
    for (int round = 0; round < 35; ++round) {
        const std::int64_t width = round % 10 == 1 ? 2500 : between(random, 1, 140);
        const Grid grid = width > 140 ? Grid(width, 3) : test::random_grid(random, width, 9);
        const Rule rule = round % 6 == 2 ? Rule("B017/S1") : test::random_rule(random);
        const bool flashes = rule.has_b0() && !rule.next(511);
        const RandomUpdates chances = any_chances(random, round);
        Pattern start =
            test::pattern_of(test::random_matrix(random, grid.width(), grid.height()), rule, grid);
        const std::uint64_t first = round % 2 == 0 ? 0 : random();
        start.set_generation(Integer(first) + Integer::power_of_two(64) * (round % 3));

        Pattern expected = start;
        for (std::uint64_t done = 0; done < 4; ++done) {
            Matrix held = expected.to_matrix();
            for (std::vector<int>& row : held) {
                std::ranges::for_each(row, [&](int& cell) { cell ^= flashes; });
            }
            const Matrix ruled = test::advanced(expected, 1).to_matrix();
            expected =
                test::pattern_of(PlainDice(chances).next(held, ruled, first + done), rule, grid);
            expected.set_generation(start.generation() + done + 1);
        }
        test::for_each_simd([&] {
            const UniverseOptions options{.random = chances};
            EXPECT_EQ(test::advanced(start, 4, options), expected) << "round " << round;
            EXPECT_EQ(test::advanced(test::advanced(start, 1, options), 3, options), expected);
        });
    }
}

TEST(RandomUpdates, AreTheSameOnAnyThreads) {
    test::Random random(2);
    const Pattern start = large_soup(random);
    for (const double noise : {1e-4, 0.1}) {
        const RandomUpdates chances{0.9, noise, random()};
        EXPECT_TRUE(test::advanced(start, 3, {.threads = 1, .random = chances}) ==
                    test::advanced(start, 3, {.threads = 3, .random = chances}));
    }
}

/// With no chances too, since every runner counts activity in its own way.
TEST(RandomUpdates, StacksAreCountedAndRecorded) {
    test::Random random(3);
    constexpr std::array<std::array<std::size_t, 3>, 5> shapes{
        {{1, 70, 131}, {150, 3, 5}, {3, 9, 66}, {1, 1100, 2}, {2, 40, 17}}};
    for (int round = 0; round < 10; ++round) {
        const auto count = shapes[round / 2][0];
        const auto height = shapes[round / 2][1];
        const auto width = shapes[round / 2][2];
        StepOptions options{.generations = 5,
                            .rule = round < 4 ? Rule() : test::random_rule(random, false),
                            .edges = round % 3 == 0 ? Edges::wrap : Edges::dead,
                            .random = round % 2 == 0 ? RandomUpdates{.seed = 0}
                                                     : RandomUpdates{0.7, 0.004, random()},
                            .start = round};
        std::vector<Matrix> starts(count);
        std::vector<Matrix> ends(count);
        std::vector<Matrix> frames;
        std::array<std::vector<std::int64_t>, 2> expected;
        for (std::size_t i = 0; i < count; ++i) {
            frames.push_back(starts[i] = test::random_matrix(random, width, height));
            expected[0].push_back(live_cells(starts[i]));
            for (int done = 0; done < 5; ++done) {
                const Matrix now = frames.back();
                const Matrix ruled = test::naive_step(now, options.rule, options.edges);
                ends[i] = round % 2 == 0
                              ? ruled
                              : PlainDice(options.random, i).next(now, ruled, round + done);
                frames.push_back(ends[i]);
                expected[0].push_back(live_cells(ends[i]));
                expected[1].push_back(differences(now, ends[i]));
            }
        }
        test::for_each_simd([&] {
            std::vector<int> cells = flattened(starts);
            const StackView<int> stack{{cells.data(), height, width}, count};
            EXPECT_TRUE(std::ranges::equal(trajectory(stack, options), flattened(frames))) << round;
            std::array counts{std::vector<std::int64_t>(6 * count, -1),
                              std::vector<std::int64_t>(5 * count, -1)};
            StepOptions counting = options;
            counting.populations = counts[0];
            counting.activity = counts[1];
            step(stack, counting);
            EXPECT_TRUE(cells == flattened(ends)) << "round " << round;
            EXPECT_EQ(counts, expected) << "round " << round;
        });
    }
}

TEST(Activity, OfALargeBoardAmongThreads) {
    test::Random random(4);
    const Pattern start = large_soup(random);
    std::vector<std::int64_t> expected(19);
    Pattern now = start;
    for (std::int64_t& count : expected) {
        const Pattern before = std::exchange(now, now.advanced());
        count = (before ^ now).population().to_int64();
    }
    const Matrix board = start.to_matrix();
    test::for_each_simd([&] {
        Matrix cells = board;
        std::vector<std::int64_t> activity(19, -1);
        step(cells, {.generations = 19, .threads = 2, .activity = activity});
        EXPECT_EQ(activity, expected);
    });
}

TEST(Activity, OfAStackThatOutgrowsTheFirstCache) {
    test::Random random(7);
    constexpr std::size_t boards = 300;
    constexpr std::size_t area = std::size_t{45} * 41;
    std::vector<std::uint8_t> start(boards * area);
    std::ranges::generate(start, [&] { return random() % 2; });
    test::for_each_simd([&] {
        std::vector<std::uint8_t> cells = start;
        std::vector<std::int64_t> activity(boards);
        std::vector<std::int64_t> populations(2 * boards);
        step(StackView<std::uint8_t>{{cells.data(), 45, 41}, boards},
             {.populations = populations, .activity = activity});
        for (std::size_t i = 0; i < boards; ++i) {
            const auto own = std::span(cells).subspan(i * area, area);
            EXPECT_EQ(populations[(2 * i) + 1], std::ranges::count(own, 1));
            EXPECT_EQ(activity[i], std::inner_product(own.begin(), own.end(), &start[i * area], 0,
                                                      std::plus(), std::not_equal_to()));
        }
    });
}

TEST(Activity, CountsAnyChangeOfState) {
    test::Random random(6);
    const Matrix start = test::random_states(random, 30, 20, 4);
    Matrix cells = start;
    std::array<std::int64_t, 1> activity{};
    step(cells, {.rule = "345/2/4", .activity = activity});
    EXPECT_EQ(activity[0], differences(start, cells));
}

/// A cell whose number is n follows the rule at a chance of (n + 1) / 2^32, and not at n / 2^32.
TEST(RandomUpdates, TheLastDigitOfAChanceCounts) {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        const std::uint64_t key = PlainDice::draw(PlainDice::draw(seed, 0), 0);
        double number = 0;
        for (int digit = 0; digit < 32; ++digit) {
            number += std::ldexp(static_cast<double>(PlainDice::draw(key, digit) & 1), -1 - digit);
        }
        test::for_each_simd([&] {
            for (const int follows : {0, 1}) {
                Matrix lone{{1}};
                step(lone, {.random = {.synchrony = number + (follows * 0x1p-32), .seed = seed}});
                EXPECT_EQ(lone[0][0], 1 - follows);
            }
        });
    }
}

TEST(RandomUpdates, NothingSleepsOrSkipsCycles) {
    Pattern empty;
    empty.set_grid({300, 300});
    const UniverseOptions options{.random = {.noise = 1e-7, .seed = 5}};
    // A lone cell dies at once, so most generations are alike, and the trail has every flip.
    std::vector<std::int64_t> populations(2001);
    Matrix cells = empty.to_matrix();
    step(cells, {.generations = 2000, .populations = populations, .random = options.random});
    const std::int64_t flips = std::reduce(populations.begin(), populations.end());
    EXPECT_GT(flips, 5);
    EXPECT_EQ(envelope(empty, 2000, options).population(), flips);
    const auto last = std::ranges::find(populations.rbegin(), populations.rend(), 1);
    EXPECT_EQ(test::advanced(empty, populations.rend() - last - 1, options).population(), 1);
}

TEST(RandomUpdates, AUniverseDrawsItsOwnSeedAndTellsIt) {
    test::Random random(5);
    const Pattern start(test::random_matrix(random, 64, 64));
    Universe one(start, {.random = {.synchrony = 0.5}});
    one.advance(3);
    EXPECT_NE(test::advanced(start, 3, {.random = {.synchrony = 0.5}}), one.snapshot());
    EXPECT_EQ(test::advanced(start, 3, {.random = one.random()}), one.snapshot());
}

TEST(RandomUpdates, WhateverCannotTakeThemSaysSo) {
    const RandomUpdates random{.synchrony = 0.5};
    const auto says = [](const char* words) { return ThrowsMessage<Error>(HasSubstr(words)); };
    Matrix cells{{1, 1}, {1, 0}};
    EXPECT_THAT([&] { Universe(Pattern(), {.random = random}); }, says("bounded board"));
    for (const Engine engine :
         {Engine::reference, Engine::sparse, Engine::hash, Engine::gpu, Engine::blocks}) {
        EXPECT_THAT([&] { Universe(Pattern(cells), {.engine = engine, .random = random}); },
                    says("cannot take random"));
    }
    EXPECT_THAT([&] { step(cells, {.rule = "/2/3", .random = random}); }, says("two-state"));
    EXPECT_THAT([&] { step(cells, {.random = {.noise = NAN}}); }, says("from 0 to 1"));
    EXPECT_THAT([&] { step(cells, {.random = {.synchrony = 1.5}}); }, says("from 0 to 1"));
    EXPECT_THAT([&] { step_rows(0, {}, {}, {.random = random}); }, says("cannot take random"));
    EXPECT_EQ(cells, (Matrix{{1, 1}, {1, 0}}));
}

} // namespace
} // namespace vivace
