#include <future>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/bytes/sink.hpp"
#include "reading.hpp"

namespace vivace::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(Gzip, IsCheckedAndLimited) {
    const ScratchFolder folder;
    const auto packed = [&](std::string_view content) {
        const auto sink = detail::open_file_sink(folder / "a.gz");
        sink->write(content);
        sink->commit();
        return content_of(folder / "a.gz");
    };
    EXPECT_EQ(parse(packed("bo$2b") + packed("o$3o!")), parse("glider"));
    EXPECT_EQ(parse(packed(packed("P4 8 1\n\x81"))).population(), 2);
    EXPECT_THAT(refusal_of(packed(packed(packed(packed(packed("o!")))))), HasSubstr("4 times"));
    for (const char* content : {"o!", "P4 8 1\n\x81"}) {
        std::string bytes = packed(content);
        EXPECT_THAT(refusal_of(bytes.substr(0, bytes.size() - 1)), HasSubstr("cut off"));
        bytes[bytes.size() - 5] ^= 1; // In the checksum.
        EXPECT_THAT(refusal_of(bytes), HasSubstr("damaged"));
    }
    EXPECT_THROW(parse(packed(std::string(1 << 20, 'b')), {.memory = 1 << 20}), MemoryError);
}

TEST(FileSink, ChangesNothingUntilItCommits) {
    const ScratchFolder folder;
    std::ofstream(folder / "a") << "old";
    detail::open_file_sink(folder / "a")->write(std::string(200'000, 'x'));

    const auto sink = detail::open_file_sink(folder / "a");
    sink->write("new");
    EXPECT_EQ(content_of(folder / "a"), "old");
    EXPECT_EQ(folder.entries(), 1);
    sink->commit();
    EXPECT_EQ(content_of(folder / "a"), "new");
    EXPECT_EQ(folder.entries(), 1);
}

TEST(FileSink, FailsEarlyOnABadPlace) {
    const ScratchFolder folder;
    const auto error = [&](std::string_view name) {
        return error_from([&] { detail::open_file_sink(folder / name); });
    };
    EXPECT_THAT(error("missing/a"), HasSubstr("its folder does not exist"));
    EXPECT_THAT(error("."), HasSubstr("it is a folder"));
}

#ifndef _WIN32 // tests/windows has its own kinds of file.

TEST(FileSink, KeepsLinksAndPermissions) {
    const ScratchFolder folder;
    std::ofstream(folder / "a") << "old";
    fs::permissions(folder / "a", fs::perms{0640});
    fs::create_symlink("a", folder / "link");
    const auto sink = detail::open_file_sink(folder / "link");
    sink->write("new");
    sink->commit();
    EXPECT_EQ(content_of(folder / "a"), "new");
    EXPECT_EQ(fs::status(folder / "a").permissions(), fs::perms{0640});
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
}

TEST(FileSink, FailsEarlyOnABadName) {
    const ScratchFolder folder;
    fs::create_symlink("loop", folder / "loop");
    const auto error = [&](std::string_view name) {
        return error_from([&] { detail::open_file_sink(folder / name); });
    };
    EXPECT_THAT(error("loop"), HasSubstr("symbolic links"));
    EXPECT_THAT(error(std::string(300, 'a')), HasSubstr("too long"));
}

TEST(FileSink, WritesStraightToFifosAndDescriptors) {
    const ScratchFolder folder;
    Random random(5);
    const Pattern board(random_matrix(random, 1001, 700));
    ASSERT_EQ(mkfifo((folder / "fifo.pbm").c_str(), 0600), 0);
    auto writer = std::async(std::launch::async, [&] { write(board, folder / "fifo.pbm"); });
    EXPECT_EQ(read(folder / "fifo.pbm"), board);
    writer.get();
    EXPECT_TRUE(fs::is_fifo(folder / "fifo.pbm"));

    std::ofstream(folder / "log") << "old\n";
    const int log = open((folder / "log").c_str(), O_WRONLY | O_APPEND);
    write(parse("[[1]]"), "/dev/fd/" + std::to_string(log), {.format = Format::csv});
    close(log);
    EXPECT_EQ(content_of(folder / "log"), "old\n1\n");
}

TEST(FileSink, NamesAFullDisk) {
    const int full = open("/dev/full", O_WRONLY);
    if (full < 0) {
        GTEST_SKIP() << "this system has no /dev/full";
    }
    const auto sink = detail::open_descriptor_sink(full, "out");
    sink->write("o!");
    EXPECT_THAT(error_from([&] { sink->commit(); }), HasSubstr("out: cannot write: no space left"));
    close(full);
}

#endif

} // namespace
} // namespace vivace::test
