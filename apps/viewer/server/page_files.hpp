#pragma once

#include <span>
#include <string_view>

namespace vivace::viewer {

struct PageFile {
    /// As in a URL: `/index.html`.
    std::string_view path;
    std::string_view content;
};

/// The files of page/, which the build embeds in the program.
std::span<const PageFile> page_files();

} // namespace vivace::viewer
