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

/// Turns the starts of patterns into passages, each once the next start is known.
class PassageCutter {
public:
    PassageCutter(std::string_view text, const PassageVisitor& visit)
        : unclaimed_(text), visit_(visit) {}

    void start(Format format, std::string_view where) {
        if (!start_.empty()) {
            std::string_view text = scan::between(start_, where);
            if (format_ == Format::rle) {
                // Comments further down belong to the next pattern.
                text = text.substr(0, rle_length(text));
            }
            const bool mislabel =
                format == Format::rle && format_ != Format::mcell && holds_only_comments(text);
            if (!mislabel) {
                emit(text);
            }
        }
        format_ = format;
        start_ = where;
    }

    void finish() {
        if (!start_.empty()) {
            emit(unclaimed_.substr(scan::between(unclaimed_, start_).size()));
        }
    }

private:
    void emit(std::string_view text) {
        const std::string_view preamble = scan::between(unclaimed_, text);
        visit_({format_, text, preamble});
        unclaimed_.remove_prefix(preamble.size() + text.size());
    }

    std::string_view unclaimed_;
    const PassageVisitor& visit_;
    Format format_ = Format::rle;
    std::string_view start_; // Empty until a pattern has started.
};

} // namespace

void find_announced(std::string_view text, int /*states*/, const PassageVisitor& visit) {
    if (const std::string_view start = scan::trim_left(text);
        start.starts_with("P1") && starts_as_pbm(start)) {
        visit({Format::pbm, start, scan::between(text, start)});
        return;
    }
    PassageCutter cutter(text, visit);
    for (std::string_view rest = text; !rest.empty();) {
        std::string_view line = scan::trim_left(scan::take_line(rest));
        if (const auto format = format_announced_by(line)) {
            cutter.start(*format, line);
        } else if (!line.starts_with('#') && !line.starts_with('!')) {
            while (const auto header = find_rle_header(line, text)) {
                cutter.start(Format::rle, header->text);
                // A header may run on over several lines.
                const std::size_t end =
                    scan::between(text, header->text).size() + header->text.size();
                scan::take(line, end - scan::between(text, line).size());
                rest = text.substr(std::max(end, scan::between(text, rest).size()));
            }
        }
    }
    cutter.finish();
}

} // namespace vivace::detail
