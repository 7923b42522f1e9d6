#include "core/text/printable.hpp"
#include "core/topology.hpp"
#include "format/text/document.hpp"
#include "reading.hpp"

namespace vivace::test {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Document, BlamesNoLineForAStop) {
    const detail::LoadOptions options;
    const detail::Document document("o!", "text", options);
    EXPECT_THROW(document.at(document.text(), [] { throw Cancelled("stopped"); }), Cancelled);
}

TEST(Cases, GiveTheirExpectedValues) {
    std::istringstream table(content_of(cases_folder / "expected.tsv"));
    std::string line;
    std::getline(table, line);
    int count = 0;
    for (; std::getline(table, line); ++count) {
        SCOPED_TRACE(line);
        std::string file;
        std::string verdict;
        std::string rule;
        std::int64_t population = 0;
        std::int64_t width = 0;
        std::int64_t height = 0;
        std::int64_t later = 0;
        std::istringstream(line) >> file >> verdict >> rule >> population >> width >> height >>
            later;
        if (verdict == "error") {
            EXPECT_THAT(error_from([&] { read(cases_folder / file); }), HasSubstr(file + ":"));
            continue;
        }
        if (verdict == "doubt") { // The row ends with the word that the error must have.
            const std::size_t end = line.rfind('"');
            const std::size_t start = line.rfind('"', end - 1) + 1;
            EXPECT_THAT(refusal_of(content_of(cases_folder / file)),
                        HasSubstr(line.substr(start, end - start)));
            continue;
        }
        const Pattern pattern = read(cases_folder / file, {.keep_states = false});
        EXPECT_EQ(detail::to_string(pattern.rule(), pattern.grid()), rule);
        EXPECT_EQ(pattern.population(), population);
        EXPECT_EQ(pattern.bounds().value_or(Rect()).width, width);
        EXPECT_EQ(pattern.bounds().value_or(Rect()).height, height);
        EXPECT_EQ(advanced(pattern, 10, {}).population(), later);
    }
    EXPECT_EQ(count, 73);
    EXPECT_EQ(read(cases_folder / "far_position.rle").bounds(),
              (Rect{-5'000'000'000, 7'000'000'000, 7, 3}));
}

TEST(SeveralPatterns, CanBePicked) {
    for (const char* text :
         {"x = 1, y = 1\no!\n#C two\nx = 2, y = 1\n2o!", "o$!\n2o$!",
          "```\no!\n```\nor\n[code]OO[/code]", "!Name: a\nO\n!Name: b\nOO\n",
          "Input: [[1]]\nOutput: [[1,1]]", "xs1_1\nxs2_11\n", "P1 1 1 1\nP1 2 1 11\n"}) {
        EXPECT_EQ(parse(text).population(), 1) << text;
        EXPECT_THAT(notes_on(text), HasSubstr("`pick` option")) << text;
        EXPECT_EQ(parse(text, {.pick = 2}).population(), 2) << text;
        EXPECT_THAT(refusal_of(text, {.pick = 3}), HasSubstr("it holds 2")) << text;
    }
}

TEST(Garbage, IsRefusedByKind) {
    expect_refusals({
        {" \n", "empty"},
        {"Dear Bob,\nhow are you? Boo!\no\n", "text:1: 'Dear Bob,' starts no pattern"},
        {"Chapter\n1\nIt was a dark night.", "starts no pattern"},
        {"#N only\n#C comments\n", "starts no pattern"},
        {"\n<!DOCTYPE html><p>x = 1, y = 1\no!", "text:2: this is a web page"},
        {"\x89PNG\r\n\x1a\n", "the image is cut off"},
        {"RIFF\x24\0\0\0WEBPVP8 "sv, "a WebP image; convert it to PNG"},
        {"\0\0\0\x18\x66typheic"sv, "a HEIC"},
        {"BMW\nis no pattern", "starts no pattern"},
        {"PK\3\4", "zip archive"},
        {"\x7f\x45LF\2\1\1\0"sv, "binary data"},
    });
}

TEST(Printable, EscapesWhatCouldSteerATerminal) {
    EXPECT_EQ(detail::printable("caf\u00e9 \U0001F600"), "caf\u00e9 \U0001F600");
    EXPECT_EQ(detail::printable("a\x1b[0m\n\x7f"), "a\\x1b[0m\\x0a\\x7f");
    EXPECT_EQ(detail::printable("\u009b\u2028"), "\\u009b\\u2028");
    EXPECT_EQ(detail::printable("\xff\xc0\x80\xed\xa0\x80\xe2"),
              "\\xff\\xc0\\x80\\xed\\xa0\\x80\\xe2");
    EXPECT_EQ(detail::quoted_excerpt(std::string(99, 'a')), "'" + std::string(40, 'a') + "...'");
}

template <class Unit>
std::string bytes_of(std::basic_string_view<Unit> text, bool big_endian) {
    std::string bytes;
    for (const Unit unit : text) {
        for (std::size_t i = 0; i < sizeof(Unit); ++i) {
            bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof(Unit) - 1 - i : i)));
        }
    }
    return bytes;
}

TEST(Encodings, GiveTheSameCellsAndComments) {
    for (const bool big : {false, true}) {
        for (const std::string& bytes :
             {bytes_of(U"\ufeff!\u00e9\U0001F600\r\n\u25a1\u25a0\r\n..O\r\nOOO"sv, big),
              bytes_of(u"\ufeff!\u00e9\U0001F600\r\n\u25a1\u25a0\r\n..O\r\nOOO"sv, big),
              std::string("!\u00e9\U0001F600\n\u25a1\u25a0\n..O\nOOO")}) {
            EXPECT_EQ(parse(bytes), parse("glider"));
            EXPECT_THAT(parse(bytes).comments(), ElementsAre("\u00e9\U0001F600"));
        }
        EXPECT_THAT(refusal_of(bytes_of(u"!half \xd83d\n.O\n..O\nOOO"sv, big)),
                    HasSubstr("damaged"));
    }
}

TEST(Encodings, OfOtherKindsPassThroughInComments) {
    const std::string latin1 = "!caf\xe9\nOO\n";
    EXPECT_EQ(to_string(parse(latin1), Format::cells), latin1);
    expect_refusals({{"010\n0\xe9\x31\n", "column 2 is '?'"}, {"3o\xe9o!", "text:1:"}});
}

} // namespace
} // namespace vivace::test
