// These run the real kernels, on the default device. Each rule is a program to compile, which is
// slow, so there are few rules and many boards.
#include <future>

#include <gmock/gmock.h>

#include <vivace/vivace.hpp>

#include "engine/gpu/gpu.hpp"
#include "engine/gpu/strips.hpp"
#include "support/cell_list.hpp"
#include "support/stepping.hpp"

// PoCL and its compiler never free some of what they allocate.
// NOLINTNEXTLINE(bugprone-reserved-identifier): LeakSanitizer asks for it by this name.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\n";
}

namespace vivace::detail::gpu {
namespace {

using test::between;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr UniverseOptions on_gpu{.engine = Engine::gpu};

/// Only a build without OpenCL is excused, and not in CI: a missing driver is a failure.
class Gpu : public testing::Test {
protected:
    void SetUp() override {
        try {
            find_devices();
        } catch (const Error& error) {
            ASSERT_THAT(error.what(), HasSubstr("this build has no gpu engine"));
            ASSERT_EQ(std::getenv("CI"), nullptr) << error.what();
            GTEST_SKIP() << error.what();
        }
    }

    Pattern random_board(const Grid& grid, const Rule& rule = {}) {
        Pattern board =
            test::pattern_of(test::random_matrix(random, grid.width(), grid.height()), rule, grid);
        board.set_generation(between(random, 0, 1));
        return board;
    }

    void expect_right(std::int64_t width, std::int64_t height, std::int64_t generations,
                      const Rule& rule = {}) {
        for (const Edges edges : {Edges::dead, Edges::wrap}) {
            const Pattern board = random_board({width, height, edges}, rule);
            EXPECT_EQ(test::advanced(board, generations, on_gpu),
                      test::advanced(board, generations))
                << generations << " generations";
        }
    }

    test::Random random{1};
};

TEST_F(Gpu, EveryWidthNearAWordAHaloOrAStrip) {
    for (const int boundary : {3, 8, halo, 32, 64, strip_width - halo, strip_width,
                               strip_width + halo, 2 * strip_width}) {
        for (int width = boundary - 2; width <= boundary + 2; ++width) {
            expect_right(width, between(random, 1, 20), halo + between(random, 0, halo));
        }
    }
}

TEST_F(Gpu, EveryHeightNearAWorkItemAHaloOrATile) {
    for (const int boundary : {3, deal, halo, tile_height(deal), tile_height(deal) + halo}) {
        for (int height = boundary - 2; height <= boundary + 2; ++height) {
            expect_right(between(random, 5, 20), height, halo + between(random, 0, halo));
        }
    }
}

TEST_F(Gpu, OtherRules) {
    // Life-like; flashing; a background that stays alive; Hensel.
    for (const Rule rule : {"B3678/S34678", "B0138/S1247", "B01356/S0258", "B2-a3/S12-k4"}) {
        for (const int generations : {1, 2, 15, 35}) {
            expect_right(between(random, 1, 300), between(random, 1, 60), generations, rule);
        }
        expect_right(230, 240, 17, rule);
    }
}

TEST_F(Gpu, AFlashingRuleWithNoSymmetry) {
    // The first digit sets B0, and the last clears S8.
    const Rule rule =
        "MAPw7Kq3vR1xZp9LmT4cYh8Ge2NsB6uJd0Wf5OiXk+aQn/lVr3EyCt7Hb1MzU9oPj4SgD8wFe2IqK6xAv0Ld5RmYA";
    ASSERT_TRUE(rule.has_b0() && !rule.next(511));
    for (const int generations : {1, 16, 33}) {
        expect_right(between(random, 225, 260), between(random, 20, 230), generations, rule);
    }
}

TEST_F(Gpu, ABoardThatTakesSeveralLaunchesToMove) {
    constexpr std::int64_t height = 1'100'000;
    Bitmap cells(9, height);
    std::ranges::generate(cells.words(), [&] { return random() & low_bits(cells.width()); });
    Pattern board;
    board.set_grid({cells.width(), height, Edges::wrap});
    PatternAccess::set_cells(board, Cells(std::move(cells)));
    EXPECT_TRUE(test::advanced(board, 1, on_gpu) == test::advanced(board, 1));
}

TEST_F(Gpu, QueriesBetweenStepsChangeNothing) {
    const Pattern board = random_board({250, 31, Edges::wrap}, "B0138/S1247");
    Universe universe(board, on_gpu);
    Universe reference(board, {.engine = Engine::reference});
    EXPECT_EQ(universe.engine(), Engine::gpu);
    for (const int generations : {0, 1, 3, 16, 0, 17}) {
        universe.advance(generations);
        reference.advance(generations);
        EXPECT_EQ(universe.population(), reference.population());
        EXPECT_EQ(universe.snapshot(), reference.snapshot());
    }
}

TEST_F(Gpu, CountsAndBoundsOnTheDevice) {
    for (int round = 0; round < 30; ++round) {
        const Grid grid(between(random, 1, 700), between(random, 1, 300),
                        round % 2 == 0 ? Edges::wrap : Edges::dead);
        const Pattern board = test::random_patches(random, {}, grid);
        Universe universe(board, on_gpu);
        universe.advance(5);
        const Pattern expected = test::advanced_cell_by_cell(board, 5);
        EXPECT_EQ(universe.population(), expected.population());
        EXPECT_EQ(universe.bounds(), expected.bounds());
    }
}

TEST_F(Gpu, ABoardWithNoCellsAdvancesAtOnce) {
    Pattern board;
    board.set_grid({0, 7});
    EXPECT_EQ(test::advanced(board, Integer(1) << 100, on_gpu).generation(), Integer(1) << 100);
}

TEST_F(Gpu, ThreadsShareADevice) {
    const auto check = [](const Pattern& board) {
        EXPECT_EQ(test::advanced(board, 200, on_gpu), test::advanced(board, 200));
    };
    auto other = std::async(std::launch::async, check, random_board({40, 50, Edges::wrap}));
    check(random_board({230, 9, Edges::wrap}));
    other.get();
}

TEST_F(Gpu, AutoNeverPicksIt) {
    Universe universe(random_board({500, 500}));
    universe.advance(50);
    EXPECT_NE(universe.engine(), Engine::gpu);
}

/// The real device under another description, and with a fault if asked.
class DisguisedDevice final : public Device {
public:
    const DeviceInfo& info() const override { return description; }
    Program compile(const std::string& source) override {
        ++compilations;
        return real_->compile(source);
    }
    Buffer allocate(std::size_t bytes) override { return real_->allocate(bytes); }
    void write(const Buffer& buffer, std::span<const std::byte> bytes) override {
        real_->write(buffer, bytes);
    }
    void read(const Buffer& buffer, std::span<std::byte> bytes) override {
        real_->read(buffer, bytes);
        bytes.front() ^= fault;
    }
    void launch(const Program& program, const std::string& kernel, std::int64_t groups,
                const std::vector<KernelArgument>& arguments) override {
        real_->launch(program, kernel, groups, arguments);
    }
    void finish() override { real_->finish(); }

    DeviceInfo description{.name = "Disguised", .memory = 1U << 30U, .largest_buffer = 1U << 30U};
    std::byte fault{};
    int compilations = 0;

private:
    std::shared_ptr<Device> real_ = choose_device(find_devices(), std::nullopt);
};

std::unique_ptr<Stepper> stepper_on(const std::shared_ptr<Device>& device, const Pattern& board,
                                    std::uint64_t memory = 1U << 30U) {
    return make_gpu_stepper(PatternAccess::cells(board),
                            {.rule = board.rule(),
                             .grid = board.grid(),
                             .generation = board.generation(),
                             .memory = memory},
                            {device});
}

TEST_F(Gpu, ACancelledRunIsWholeEvenInMidPass) {
    // With one compute unit, the first launch covers one of the board's three tiles.
    const auto device = std::make_shared<DisguisedDevice>();
    const Pattern board = random_board({std::int64_t{3} * strip_width, 12, Edges::wrap});
    const auto stepper = stepper_on(device, board);
    const Integer& start = board.generation();
    const Integer far = Integer(1) << 80;

    test::advance_to(*stepper, far, [](const Progress&) { return false; });
    EXPECT_EQ(stepper->generation(), start);
    EXPECT_TRUE(stepper->cells() == PatternAccess::cells(board));

    test::advance_to(*stepper, far, [&](const Progress& reached) { return reached.done == start; });
    const Integer done = stepper->generation() - start;
    EXPECT_GT(done, 0);
    EXPECT_TRUE(stepper->cells() == PatternAccess::cells(test::advanced(board, done)));

    test::advance_to(*stepper, start + done + 21);
    EXPECT_TRUE(stepper->cells() == PatternAccess::cells(test::advanced(board, done + 21)));

    stepper_on(device, board);
    EXPECT_EQ(device->compilations, 2) << "the second board should have reused both programs";
}

TEST_F(Gpu, BothOfLifesCircuits) {
    const Pattern board = random_board({230, 70});
    for (const bool three_input_logic : {false, true}) {
        const auto device = std::make_shared<DisguisedDevice>();
        device->description.has_three_input_logic = three_input_logic;
        const auto stepper = stepper_on(device, board);
        test::advance_to(*stepper, board.generation() + 20);
        EXPECT_TRUE(stepper->cells() == PatternAccess::cells(test::advanced(board, 20)));
    }
}

TEST_F(Gpu, RefusesADeviceThatGetsOneCellWrong) {
    const auto device = std::make_shared<DisguisedDevice>();
    device->fault = std::byte{1};
    EXPECT_THAT([&] { stepper_on(device, random_board({8, 8})); },
                ThrowsMessage<Error>(HasSubstr("device 0 (Disguised) disagrees with the CPU")));
}

TEST_F(Gpu, RefusesABoardThatDoesNotFit) {
    Pattern board;
    board.set_grid({6720, 1024}); // 32 strips of 32 KiB, with the spare ones.
    const auto refusal = [&](const DeviceInfo& description, std::uint64_t memory) {
        return [=] {
            const auto device = std::make_shared<DisguisedDevice>();
            device->description = description;
            stepper_on(device, board, memory);
        };
    };
    constexpr std::uint64_t mebibyte = 1U << 20U;
    constexpr std::uint64_t plenty = 1U << 30U;
    const auto on_device = ThrowsMessage<MemoryError>(HasSubstr("two buffers of 1"));
    const auto on_host = ThrowsMessage<MemoryError>(HasSubstr("in main memory needs"));
    EXPECT_THAT(refusal({.memory = (2 * mebibyte) - 2, .largest_buffer = plenty}, plenty),
                on_device);
    EXPECT_THAT(refusal({.memory = plenty, .largest_buffer = mebibyte - 1}, plenty), on_device);
    EXPECT_THAT(refusal({.memory = plenty, .largest_buffer = plenty}, mebibyte / 2), on_host);
    EXPECT_THAT(refusal({.memory = plenty, .largest_buffer = plenty, .shares_host_memory = true},
                        2 * mebibyte),
                on_host);
}

TEST_F(Gpu, ChoosesTheFirstUsableGpu) {
    Devices devices;
    const auto add = [&](DeviceInfo::Kind kind, const char* obstacle) {
        const auto device = std::make_shared<DisguisedDevice>();
        device->description = {.number = static_cast<int>(devices.size()),
                               .name = "Odd\x1b",
                               .kind = kind,
                               .obstacle = obstacle};
        devices.push_back(device);
        return default_device(devices);
    };
    EXPECT_EQ(add(DeviceInfo::Kind::gpu, "it is big-endian"), std::nullopt);
    EXPECT_THAT([&] { choose_device(devices, std::nullopt); },
                ThrowsMessage<Error>(HasSubstr("(Odd\\x1b) cannot be used: it is big-endian")));
    EXPECT_EQ(add(DeviceInfo::Kind::cpu, ""), 1);
    EXPECT_EQ(add(DeviceInfo::Kind::gpu, ""), 2);
    EXPECT_EQ(add(DeviceInfo::Kind::gpu, ""), 2);
    EXPECT_EQ(choose_device(devices, 1), devices[1]);
    EXPECT_THROW(choose_device(devices, 4), Error);
    EXPECT_THROW(choose_device(devices, -1), Error);
}

TEST_F(Gpu, ACompilerErrorIsOneLine) {
    const auto device = choose_device(find_devices(), std::nullopt);
    EXPECT_THAT([&] { device->compile("kernel void broken() { undeclared = 1; }"); },
                ThrowsMessage<Error>(AllOf(HasSubstr("failed to compile"), HasSubstr("undeclared"),
                                           Not(HasSubstr("\n")))));
}

TEST(GpuGrids, OthersAreRefusedByName) {
    const auto expect_refusal = [](const Grid& grid, const char* name, const char* engine) {
        Pattern pattern;
        pattern.set_grid(grid);
        EXPECT_THAT([&] { Universe(pattern, on_gpu).advance(); },
                    ThrowsMessage<Error>(AllOf(HasSubstr(name), HasSubstr(engine))));
    };
    expect_refusal({}, "unbounded plane", "sparse");
    expect_refusal(Grid::parse("T30,0"), "endless strip :T30,0", "sparse");
    expect_refusal(Grid::parse("T30+5,20"), "shifted torus", "dense");
    expect_refusal(Grid::parse("K30*,20"), "Klein bottle", "dense");
    expect_refusal(Grid::parse("C30,20"), "cross-surface", "dense");
    expect_refusal(Grid::parse("S30"), "sphere", "dense");
    expect_refusal({longest_side + 1, 1}, "sides up to 1000000000", "dense");
}

} // namespace
} // namespace vivace::detail::gpu
