// The pixels themselves are checked by tests/cli/test_render.py, with an independent decoder.

#include <filesystem>
#include <fstream>
#include <limits>
#include <sstream>
#include <thread>

#include <unistd.h>

#include <gmock/gmock.h>

#include <vivace/vivace.hpp>

#include "render/framing.hpp"
#include "render/render.hpp"
#include "support/oracle.hpp"

namespace vivace::detail {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Pattern lone_glider() {
    return test::pattern_of(test::from_picture({".o.", "..o", "ooo"}));
}

class RenderToFile : public testing::Test {
protected:
    void SetUp() override { std::filesystem::create_directories(folder); }
    void TearDown() override { std::filesystem::remove_all(folder); }

    static std::string content_of(const std::filesystem::path& file) {
        return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
    }

    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("vivace-render-" + std::to_string(getpid()));
};

TEST_F(RenderToFile, HoldsWhatToPngGives) {
    ASSERT_TRUE(render(lone_glider(), folder / "glider.PNG"));
    EXPECT_THAT(content_of(folder / "glider.PNG"), testing::StartsWith("\x89PNG"));
    EXPECT_EQ(content_of(folder / "glider.PNG"), to_png(lone_glider()));
}

TEST_F(RenderToFile, CancellingAtAnyPointKeepsTheOldFile) {
    const auto file = folder / "glider.gif";
    std::ofstream(file) << "old";
    // First the rehearsal counts frames, and then the writing does, out of four.
    for (const bool in_writing : {false, true}) {
        for (int frame = 0; frame < 3; ++frame) {
            const auto progress = [&](const Progress& frames) {
                if ((frames.total == 4) != in_writing) {
                    return true;
                }
                // A job asks only every few milliseconds, so this makes it ask at its next chance.
                std::this_thread::sleep_for(std::chrono::milliseconds(6));
                return frames.done < frame;
            };
            ASSERT_FALSE(render(lone_glider(), file, {.scale = 1, .progress = progress}));
            ASSERT_EQ(content_of(file), "old");
        }
    }
    ASSERT_TRUE(render(lone_glider(), file));
    EXPECT_THAT(content_of(file), testing::StartsWith("GIF89a"));
}

TEST_F(RenderToFile, AStillPictureCanBeCancelled) {
    const RenderOptions cancelling{.progress = [](const Progress&) { return false; }};
    EXPECT_FALSE(render(lone_glider(), folder / "glider.png", cancelling));
    EXPECT_FALSE(exists(folder / "glider.png"));
    EXPECT_THROW(to_png(lone_glider(), cancelling), Cancelled);
}

TEST(Gif, AFailedWriteComesOutAsTheSinksOwnError) {
    struct SmallDisk : Sink {
        explicit SmallDisk(std::size_t bytes) : room(bytes) {}
        void write(std::string_view bytes) override {
            if (bytes.size() > room) {
                throw Error("the disk is full");
            }
            room -= bytes.size();
        }
        void commit() override {}
        std::size_t room;
    };
    constexpr std::size_t plenty = 1 << 20;
    SmallDisk roomy(plenty);
    write_picture(lone_glider(), PictureFormat::gif, roomy, {.scale = 2});
    for (std::size_t room = 0; room < plenty - roomy.room; room += 1 + (room / 16)) {
        SmallDisk disk(room);
        EXPECT_THAT([&] { write_picture(lone_glider(), PictureFormat::gif, disk, {.scale = 2}); },
                    ThrowsMessage<Error>(HasSubstr("disk is full")));
    }
}

TEST(RenderOptions, RefusesScalesThatAreNotWholeOrHalvings) {
    using Limits = std::numeric_limits<double>;
    for (const double scale :
         {-1.0, -0.5, 0.3, 1.5, 1e9, Limits::infinity(), Limits::quiet_NaN()}) {
        EXPECT_THAT([&] { to_png(lone_glider(), {.scale = scale}); },
                    ThrowsMessage<Error>(HasSubstr("scale")));
    }
}

TEST(Framing, FitsAnyAreaAsCloselyAsItCan) {
    test::Random random(6);
    for (int round = 0; round < 500; ++round) {
        const auto large = [&](std::int64_t least) {
            return Integer(test::between(random, least, 300))
                   << test::between(random, 0, round % 90);
        };
        const Rect area{large(-300), large(-300), large(1), large(1)};
        const auto width = static_cast<std::int32_t>(test::between(random, 2, 900));
        const auto height = static_cast<std::int32_t>(test::between(random, 2, 900));
        const Zoom zoom = zoom_to_fit(area, width, height, 1000);

        const Shot shot = shot_of(area, zoom);
        EXPECT_TRUE(shot.width <= width && shot.height <= height);
        const Viewport view = shot.viewport();
        EXPECT_LE(view.x << view.level, area.x);
        EXPECT_GE((view.y + view.height) << view.level, area.y + area.height);

        const Shot closer = shot_of(area, zoom.level > 0 ? Zoom{zoom.level - 1, 1}
                                                         : Zoom{0, zoom.magnification + 1});
        EXPECT_TRUE(closer.width > width || closer.height > height);
    }
}

} // namespace
} // namespace vivace::detail
