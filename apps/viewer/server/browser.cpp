#include "viewer/server/browser.hpp"

#include <system_error>

#include <fmt/core.h>

#include "core/text/scan.hpp"
#include "platform/desktop.hpp"
#include "platform/file.hpp"

namespace vivace::viewer {
namespace {

std::string url_of(const std::filesystem::path& file) {
    std::string url = file.has_root_name() ? "file:///" : "file://";
    for (const char c : file.generic_string()) {
        const bool is_plain = detail::scan::letter(c) || detail::scan::digit(c) || c == '/' ||
                              c == ':' || c == '.' || c == '-' || c == '_';
        url += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return url;
}

} // namespace

std::unique_ptr<platform::ScratchFolder> open_privately(const std::string& url) {
    try {
        auto folder = std::make_unique<platform::ScratchFolder>(platform::folder_for_browser());
        const std::filesystem::path page = folder->path() / "open.html";
        platform::File::create(page, true)
            .write(
                fmt::format("<!doctype html>\n<meta http-equiv=\"refresh\" content=\"0;url={0}\">\n"
                            "<title>Vivace</title>\n<a href=\"{0}\">Open Vivace</a>\n",
                            url));
        return platform::open_in_browser(url_of(page)) ? std::move(folder) : nullptr;
    } catch (const std::system_error&) {
        return nullptr;
    }
}

} // namespace vivace::viewer
