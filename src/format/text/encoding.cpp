/// Whether bytes are text, and that text as UTF-8.

#include <fmt/core.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>

#include <vivace/error.hpp>

#include "core/text/scan.hpp"
#include "format/text/decode.hpp"

namespace vivace::detail {
namespace {

/// Tells UTF-8, UTF-16 and UTF-32 apart by the first four bytes.
using UnicodeStream = rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>;

bool is_wide(std::string_view bytes) {
    rapidjson::MemoryStream stream(bytes.data(), bytes.size());
    return UnicodeStream(stream).GetType() != rapidjson::kUTF8;
}

} // namespace

void require_text(std::string_view start, std::string_view name) {
    struct Signature {
        std::string_view magic;
        std::string_view complaint;
    };
    static constexpr std::string_view convert = "convert it to PBM, with black for live cells";
    static constexpr Signature images[] = {
        {"\x89PNG", "PNG"}, {"GIF87a", "GIF"}, {"GIF89a", "GIF"}, {"\xFF\xD8\xFF", "JPEG"},
        {"P2\n", "PGM"},    {"P5\n", "PGM"},   {"P3\n", "PPM"},   {"P6\n", "PPM"},
    };
    static constexpr Signature others[] = {
        {"PK\3\4", "a zip archive or a spreadsheet; unpack it, or save the sheet as CSV"},
        {"\xD0\xCF\x11\xE0", "an Office document; save the sheet as CSV"},
        {"%PDF-", "a PDF document; copy the pattern out of it as text"},
        {"{\\rtf", "rich text; save it as plain text"},
        {"\xFD\x37zXZ", "compressed with xz; unpack it first"},
        {"BZh9", "compressed with bzip2; unpack it first"},
        {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"},
    };
    for (const auto& [magic, kind] : images) {
        if (start.starts_with(magic)) {
            throw Error(
                fmt::format("{}: this is a {} image, not a pattern; {}", name, kind, convert));
        }
    }
    for (const auto& [magic, complaint] : others) {
        if (start.starts_with(magic)) {
            throw Error(fmt::format("{}: this is {}", name, complaint));
        }
    }
    if (!is_wide(start) && scan::has(start, '\0')) {
        throw Error(fmt::format("{}: this is binary data, not a pattern", name));
    }
}

std::string to_utf8(std::string bytes, std::string_view name) {
    if (!is_wide(bytes)) {
        return bytes;
    }
    using Transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
    rapidjson::MemoryStream stream(bytes.data(), bytes.size());
    rapidjson::StringBuffer text;
    for (UnicodeStream units(stream); units.Peek() != 0 || units.Tell() < bytes.size();) {
        if (!Transcoder::Transcode(units, text)) {
            throw Error(fmt::format("{}: byte {} is no Unicode character; the file is damaged",
                                    name, units.Tell()));
        }
    }
    return {text.GetString(), text.GetSize()};
}

} // namespace vivace::detail
