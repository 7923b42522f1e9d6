#pragma once

#include <span>
#include <string_view>

namespace vivace::viewer {

struct PageFile {
    std::string_view name;
    std::string_view content;
};

/// The files of page/, which the build embeds in the program.
std::span<const PageFile> page_files();

} // namespace vivace::viewer
