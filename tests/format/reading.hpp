/// What the tests of the formats share.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vivace/error.hpp>
#include <vivace/io.hpp>

#include "support/oracle.hpp"

namespace vivace::test {

inline const std::filesystem::path cases_folder = VIVACE_TESTS_DIR "/format/cases";

/// The message of the `Error` that `work` throws.
template <class Work>
std::string error_from(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "(no error)";
}

inline std::string refusal_of(std::string_view text, const ReadOptions& options = {}) {
    return error_from([&] { parse(text, options); });
}

/// The notes that reading `text` gives, a line each.
inline std::string notes_on(std::string_view text) {
    std::string notes;
    parse(text, {.on_note = [&](std::string_view note) { notes.append(note) += '\n'; }});
    return notes;
}

struct Refusal {
    std::string_view text;
    std::string_view message;
};

inline void expect_refusals(std::initializer_list<Refusal> refusals) {
    for (const auto& [text, message] : refusals) {
        EXPECT_THAT(refusal_of(text), testing::HasSubstr(std::string(message))) << text;
    }
}

inline void expect_all_read_as(const Pattern& expected,
                               std::initializer_list<std::string_view> texts) {
    for (const std::string_view text : texts) {
        Pattern pattern;
        EXPECT_EQ(error_from([&] { pattern = parse(text); }), "(no error)") << text;
        EXPECT_EQ(pattern, expected) << text;
    }
}

inline Matrix glider_matrix() {
    return from_picture({".O.", "..O", "OOO"});
}

inline Pattern sample_board() {
    return Pattern(from_picture({".O..", "..OO", "O..."}));
}

inline std::string content_of(const std::filesystem::path& file) {
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    return content.str();
}

/// A folder that is removed with all in it.
class ScratchFolder {
public:
    ScratchFolder() { EXPECT_TRUE(create_directory(path_)); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() { std::filesystem::remove_all(path_); }

    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
    std::ptrdiff_t entries() const {
        return std::distance(std::filesystem::directory_iterator(path_), {});
    }

private:
    std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                  ("vivace-test-" + std::to_string(std::random_device()()));
};

} // namespace vivace::test
