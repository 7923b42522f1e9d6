/// Finds the patterns that announce their format. Each runs until the next announcement.

#include <optional>

#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/pbm/pbm.hpp"
#include "format/rle/header.hpp"

namespace vivace::detail {
namespace {

std::optional<Format> format_announced_by(std::string_view line) {
    if (!scan::one_of(scan::first(line), "#[")) { // As every announcement starts.
        return std::nullopt;
    }
    for (const FormatEntry& entry : format_table()) {
        std::string_view version = entry.announcement;
        std::string_view rest = line;
        if (scan::take_prefix(rest, scan::take_word(version)) &&
            scan::trim_left(rest).starts_with(scan::trim_left(version))) {
            return entry.format;
        }
    }
    return std::nullopt;
}

bool holds_only_comments(std::string_view text) {
    while (!(text = scan::trim_left(text)).empty()) {
        if (!scan::take_line(text).starts_with('#')) {
            return false;
        }
    }
    return true;
}

} // namespace

void find_announced(std::string_view text, int /*states*/, const PassageVisitor& visit) {
    if (const std::string_view start = scan::trim_left(text); starts_as_netpbm(start, "1")) {
        visit({Format::pbm, start, scan::between(text, start)});
        return;
    }
    std::string_view unclaimed = text;
    std::optional<Passage> open;
    // Its end is known only once the next has started.
    const auto start = [&](Format format, std::string_view where) {
        if (open) {
            std::string_view own = scan::between(open->text, where);
            // Comments further down belong to the next pattern.
            own = own.substr(0, open->format == Format::rle ? rle_length(own) : own.size());
            const bool is_mislabel =
                format == Format::rle && open->format != Format::mcell && holds_only_comments(own);
            if (!is_mislabel) {
                visit({open->format, own, open->preamble});
                unclaimed = open->text.substr(own.size());
            }
        }
        const std::string_view preamble = scan::between(unclaimed, where);
        open = {format, unclaimed.substr(preamble.size()), preamble};
    };
    for (std::string_view rest = text; !rest.empty();) {
        std::string_view line = scan::trim_left(scan::take_line(rest));
        if (const auto format = format_announced_by(line)) {
            start(*format, line);
        } else if (!line.starts_with('#') && !line.starts_with('!')) {
            while (const auto header = find_rle_header(line, text)) {
                start(Format::rle, header->text);
                // A header may run on over several lines.
                const std::size_t end =
                    scan::between(text, header->text).size() + header->text.size();
                scan::take(line, end - scan::between(text, line).size());
                rest = text.substr(std::max(end, scan::between(text, rest).size()));
            }
        }
    }
    if (open) {
        visit(*open);
    }
}

} // namespace vivace::detail
