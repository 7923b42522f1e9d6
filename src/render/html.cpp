#include "render/html.hpp"

#include <cmath>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "format/streams.hpp"

namespace vivace::detail {
namespace {

/// For text, and for an attribute in double quotes.
std::string escaped_for_html(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (letter == '&' || letter == '<' || letter == '"') {
            result += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            result += letter;
        }
    }
    return result;
}

/// RLE, which a reader of the page's source can copy, unless macrocell may be far shorter.
Format format_for_page(const Pattern& pattern) {
    constexpr int most_cells_in_rle = 100'000;
    const bool prefers_macrocell =
        pattern.population() > most_cells_in_rle && !why_unwritable(pattern, Format::mc);
    return prefers_macrocell || why_unwritable(pattern, Format::rle) ? Format::mc : Format::rle;
}

/// A file's first comment is usually its name.
std::string_view title_of(const Pattern& pattern) {
    constexpr std::size_t longest_title = 80;
    const auto& comments = pattern.comments();
    if (comments.empty() || comments[0].empty() || comments[0].size() > longest_title) {
        return "Pattern";
    }
    return comments[0];
}

std::string attributes_of(const PageOptions& options) {
    std::string attributes = fmt::format(R"( speed="{}")", options.speed);
    if (options.theme) {
        attributes += options.theme == Theme::light ? R"( theme="light")" : R"( theme="dark")";
    }
    attributes += options.autoplay ? " autoplay" : "";
    attributes += options.explain ? " explain" : "";
    return attributes;
}

} // namespace

void require_player() {
    if (player_script().empty()) {
        throw Error("this build has no player for web pages, since that is WebAssembly; run "
                    "`./dev web` in Vivace's source folder and build again, or install the wheel "
                    "that `./dev wheel` makes");
    }
}

void write_html(const Pattern& pattern, Sink& sink, const PageOptions& options) {
    constexpr std::size_t longest_text = std::size_t{64} << 20U;
    if (!std::isfinite(options.speed) || options.speed <= 0) {
        throw Error(fmt::format("cannot play {} generations a second; give a number above 0",
                                options.speed));
    }
    require_player();
    sink.write(fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<link rel="icon" href="data:,">
<style>
  vivace-player {{ position: fixed; inset: 0; height: 100%; border-radius: 0 }}
  vivace-player:not(:defined) {{ display: none }}
</style>
<noscript>This page plays a pattern of cells, which takes JavaScript.</noscript>
<vivace-player name="{0}"{1}>
)",
                           escaped_for_html(title_of(pattern)), attributes_of(options)));
    std::size_t size = 0;
    SinkTo text([&](std::string_view bytes) {
        size += bytes.size();
        if (size > longest_text) {
            throw Error("the pattern is over 64 MiB as text, which is the limit for a web page");
        }
        sink.write(escaped_for_html(bytes));
    });
    save(pattern, format_for_page(pattern), text, {});
    sink.write("</vivace-player>\n<script>");
    sink.write(player_script());
    sink.write("</script>\n</html>\n");
}

} // namespace vivace::detail
