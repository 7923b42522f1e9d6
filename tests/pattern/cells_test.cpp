#include <algorithm>
#include <map>

#include <gtest/gtest.h>

#include <vivace/error.hpp>

#include "core/work.hpp"
#include "pattern/model.hpp"

namespace vivace::test {
namespace {

using detail::Cells;
using detail::Word;

/// Runs `check` on random cells, in each form.
void for_random_cells(const std::function<void(const Model&, const Cells&, Random&)>& check) {
    Random random(1);
    for (int round = 0; round < 120 && !testing::Test::HasFailure(); ++round) {
        SCOPED_TRACE(round);
        const Model model = random_model(random);
        check(model, cells_of(model, round % 2 != 0, random), random);
    }
}

template <class Change>
Model changed(const Model& model, const Change& change) {
    Model result;
    for (const auto& [x, y] : model) {
        result.insert(change(x, y));
    }
    return result;
}

TEST(Cells, KnowsItsCellsPopulationAndBounds) {
    for_random_cells([](const Model& model, const Cells& cells, Random&) {
        EXPECT_EQ(model_of(cells), model);
        EXPECT_EQ(cells.population(), model.size());
        EXPECT_EQ(cells.empty(), model.empty());
        if (model.empty()) {
            EXPECT_FALSE(cells.bounds());
            return;
        }
        const auto [top, bottom] = std::ranges::minmax(model, {}, &Place::second);
        const auto left = model.begin()->first;
        EXPECT_EQ(cells.bounds(), (Rect{left, top.second, model.rbegin()->first - left + 1,
                                        bottom.second - top.second + 1}));
        for (const auto& [x, y] : model) {
            EXPECT_TRUE(cells.get(x, y));
            EXPECT_EQ(cells.get(x + 1, y), model.contains({x + 1, y}));
        }
    });
}

TEST(Cells, VisitsTilesAndSpansInOrder) {
    for_random_cells([](const Model& model, const Cells& cells, Random& random) {
        const std::int64_t left = between(random, -400, -140);
        const std::int64_t top = between(random, -400, -140);
        const Rect frame{left, top, 620, 620};
        Model seen;
        Place last{-1, -1};
        cells.for_each_tile(frame, [&](std::int64_t x, std::int64_t y, const detail::Tile& tile) {
            EXPECT_TRUE(x % 64 == 0 && y % 64 == 0 && tile != detail::Tile{});
            EXPECT_LT(std::exchange(last, {y, x}), Place(y, x));
            for (std::int64_t row = 0; row < 64; ++row) {
                add_word_to(seen, left + x, top + y + row, tile[row]);
            }
        });
        EXPECT_EQ(seen, model);
        last = {-1, -1};
        cells.for_each_span(
            frame, [&](std::int64_t x, std::int64_t y, std::span<const Word> words) {
                EXPECT_LE(std::exchange(last, {y, x + (64 * std::ssize(words))}), Place(y, x));
            });
    });
}

TEST(Cells, MovesMirrorsAndCrops) {
    for_random_cells([](const Model& model, const Cells& cells, Random& random) {
        EXPECT_EQ(model_of(cells.translated(7, -9)),
                  changed(model, [](auto x, auto y) { return Place(x + 7, y - 9); }));
        for (const detail::Orientation turn : detail::all_orientations) {
            EXPECT_EQ(model_of(cells.oriented(turn)), changed(model, [&](auto x, auto y) {
                          const detail::Point image = turn({x, y});
                          return Place(image.x, image.y);
                      }));
        }

        const Rect area{between(random, -300, 50), between(random, -300, 50),
                        between(random, 0, 400), between(random, 0, 400)};
        Model inside = model;
        std::erase_if(inside, [&](const Place& place) {
            return !detail::covers(area, place.first, place.second);
        });
        EXPECT_EQ(model_of(cells.cropped(area)), inside);
        const Cells expanded(Cells(cells).take_bitmap(area), area.x, area.y);
        EXPECT_EQ(model_of(expanded), inside);
        EXPECT_EQ(expanded.population(), inside.size());
    });
}

TEST(Cells, CombinesAsSets) {
    for_random_cells([](const Model& first, const Cells& a, Random& random) {
        Model second = random_model(random);
        std::ranges::copy_if(first, std::inserter(second, second.end()),
                             [&](auto) { return random() % 2 == 0; });
        const Cells b = cells_of(second, random() % 2 == 0, random);
        Model either;
        Model both;
        Model first_only;
        std::ranges::set_union(first, second, std::inserter(either, either.end()));
        std::ranges::set_intersection(first, second, std::inserter(both, both.end()));
        std::ranges::set_difference(first, second, std::inserter(first_only, first_only.end()));
        EXPECT_EQ(model_of(a | b), either);
        EXPECT_EQ(model_of(a & b), both);
        EXPECT_EQ(model_of(a - b), first_only);
        EXPECT_EQ(a == b, first == second);
        EXPECT_TRUE((a | b) == cells_of(either, random() % 2 == 0, random));

        Model apart =
            changed(second, [](auto x, auto y) { return Place(x - 100'003, y + 70'001); });
        apart.insert(first.begin(), first.end());
        EXPECT_EQ(model_of(a | b.translated(-100'003, 70'001)), apart);
    });
}

TEST(Cells, OneCellInsideTheBoundsMakesThemUnequal) {
    for_random_cells([](Model model, const Cells& cells, Random& random) {
        if (model.size() > 2) {
            model.erase(std::next(model.begin(), std::ssize(model) / 2));
            EXPECT_FALSE(cells == cells_of(model, random() % 2 == 0, random));
        }
    });
}

TEST(Cells, SettingLeavesCopiesAlone) {
    for_random_cells([](const Model& before, const Cells& original, Random& random) {
        Model model = before;
        Cells cells = random() % 4 == 0 ? (model.clear(), Cells()) : original;
        for (std::int64_t reach = 2; reach < 1'000'000; reach += 1 + (reach / 4)) {
            const Place place{between(random, -reach, reach), between(random, -reach, reach)};
            model.insert(place);
            cells.set(place.first, place.second, true);
            if (random() % 3 == 0) {
                cells.set(model.begin()->first, model.begin()->second, false);
                model.erase(model.begin());
            }
        }
        EXPECT_EQ(model_of(cells), model);
        EXPECT_EQ(model_of(original), before);
    });
}

TEST(Cells, DrawsTheShareOfEachPixel) {
    for_random_cells([](const Model& model, const Cells& cells, Random& random) {
        for (const std::uint32_t level : {0, 1, 2, 3, 4, 5, 6, 7, 8, 30, 62}) {
            const std::int64_t reach = (std::int64_t{150} >> level) + 2;
            const Viewport viewport{between(random, -reach, 0), between(random, -reach, 0),
                                    static_cast<int>(between(random, 0, 2 * reach)),
                                    static_cast<int>(between(random, 0, 2 * reach)), level};
            std::map<Place, std::int64_t> alive;
            for (const auto& [x, y] : model) {
                ++alive[{(x >> level) - viewport.x.to_int64(),
                         (y >> level) - viewport.y.to_int64()}];
            }
            std::vector<std::uint8_t> expected(std::size_t{1} * viewport.width * viewport.height);
            std::vector<std::uint8_t> pixels = expected;
            for (const auto& [place, count] : alive) {
                if (detail::covers({0, 0, viewport.width, viewport.height}, place.first,
                                   place.second)) {
                    expected[(place.second * viewport.width) + place.first] =
                        static_cast<std::uint8_t>(
                            std::ceil(std::ldexp(255.0 * count, -2 * static_cast<int>(level))));
                }
            }
            cells.draw(viewport, pixels);
            EXPECT_EQ(pixels, expected) << "level " << level;
        }
    });
}

TEST(Cells, AFullBoardDrawsWhiteAtEveryLevel) {
    detail::Bitmap bitmap(4096, 512);
    std::ranges::fill(bitmap.words(), ~Word{0});
    const Cells board(std::move(bitmap));
    EXPECT_EQ(board.population(), 4096 * 512);
    for (const Cells& cells : {board, Cells(board.tree())}) {
        for (std::uint32_t level = 0; level <= 9; ++level) {
            std::vector<std::uint8_t> pixels(9);
            cells.draw({-1, 0, 9, 1, level}, pixels);
            EXPECT_EQ(pixels,
                      (std::vector<std::uint8_t>{0, 255, 255, 255, 255, 255, 255, 255, 255}));
        }
    }
}

TEST(Cells, ABitmapMovesInAndOutWithoutACopy) {
    detail::Bitmap bitmap(100, 50);
    bitmap.set(3, 4);
    const Word* const memory = bitmap.words().data();
    Cells cells(std::move(bitmap));
    const Rect area{0, 0, 100, 50};
    EXPECT_EQ(cells.share_bitmap(area)->words().data(), memory);
    EXPECT_NE(Cells(cells).take_bitmap(area).words().data(), memory);
    EXPECT_TRUE(cells.get(3, 4));
    EXPECT_EQ(std::move(cells).take_bitmap(area).words().data(), memory);
}

TEST(CellsBuilder, GathersRunsWordsAndTilesInAnyOrder) {
    Random random(2);
    for (const std::int64_t reach : {std::int64_t{50}, std::int64_t{3000}, std::int64_t{1} << 60}) {
        detail::CellsBuilder builder;
        Model model;
        for (int i = 0; i < 100; ++i) {
            const auto x = between(random, -reach, reach);
            const auto y = between(random, -reach, reach);
            const Word word = random();
            builder.add_word(x, y, word);
            add_word_to(model, x, y, word);
            const auto length = between(random, 0, 150);
            builder.add_run(y, x, length);
            for (std::int64_t along = 0; along < length; ++along) {
                model.emplace(y + along, x);
            }
        }
        EXPECT_EQ(model_of(std::move(builder).build()), model);
    }
}

TEST(CellsBuilder, DoesNotSpellOutLongRuns) {
    constexpr std::int64_t length = 1'000'000'000'000;
    const detail::Work work({.memory = 1 << 20});
    detail::CellsBuilder builder;
    builder.add_run(-5, 0, length);
    builder.add_run(10, 0, length);
    builder.add_run(0, 77, length);
    builder.add_word(0, -1, 1);
    const Cells cells = std::move(builder).build();
    EXPECT_EQ(cells.population(), (2 * length) + 16);
    EXPECT_EQ(cells.bounds(), (Rect{-5, -1, length + 15, 79}));
}

TEST(CellsBuilder, StopsAtItsMemory) {
    const detail::Work work({.memory = 1 << 16});
    detail::CellsBuilder builder;
    const auto scatter = [&] {
        for (std::int64_t i = 0; i < 1000; ++i) {
            builder.add_word(1000 * i, 0, 1);
        }
    };
    EXPECT_THROW(scatter(), MemoryError);
}

} // namespace
} // namespace vivace::test
