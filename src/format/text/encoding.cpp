/// Whether bytes are text, and that text as UTF-8.

#include <span>

#include <fmt/core.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include <vivace/error.hpp>

#include "core/text/scan.hpp"
#include "format/text/decode.hpp"

namespace vivace::detail {
namespace {

/// Tells UTF-8, UTF-16 and UTF-32 apart by the first four bytes.
using UnicodeStream = rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>;

/// RapidJSON's own buffer adds to a null pointer.
struct Output {
    using Ch = char;
    void Put(char byte) { text += byte; } // NOLINT(readability-identifier-naming): its name
    std::string text;
};

bool is_wide(std::string_view bytes) {
    rapidjson::MemoryStream stream(bytes.data(), bytes.size());
    return UnicodeStream(stream).GetType() != rapidjson::kUTF8;
}

} // namespace

void require_text(std::string_view start, std::string_view name) {
    using namespace std::string_view_literals;
    struct Signature {
        std::string_view magic;
        std::string_view complaint;
        std::size_t offset = 0;
    };
    static constexpr Signature others[] = {
        {"PK\3\4", "a zip archive within another; unpack it first"},
        {"\xD0\xCF\x11\xE0", "an Office document; save the sheet as CSV"},
        {"%PDF-", "a PDF document; copy the pattern out of it as text"},
        {"{\\rtf", "rich text; save it as plain text"},
        {"\xFD\x37zXZ", "compressed with xz; unpack it first"},
        {"BZh9", "compressed with bzip2; unpack it first"},
        {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"},
    };
    // A text could start as these do.
    static constexpr Signature binaries[] = {
        {"BM", "a BMP image; convert it to PNG"},
        {"II*", "a TIFF image; convert it to PNG"},
        {"MM\0*"sv, "a TIFF image; convert it to PNG"},
        {"WEBP", "a WebP image; convert it to PNG", 8},
        {"ftyp", "a HEIC or AVIF image, or a video; convert it to PNG", 4},
        {"", "binary data, not a pattern"},
    };
    const auto refuse = [&](std::span<const Signature> signatures) {
        for (const auto& [magic, complaint, offset] : signatures) {
            if (start.find(magic, offset) == offset) {
                throw Error(fmt::format("{}: this is {}", name, complaint));
            }
        }
    };
    refuse(others);
    // The size that starts a HEIC file looks like UTF-32.
    if (scan::has(start, '\0') && (!is_wide(start) || start.find("ftyp") == 4)) {
        refuse(binaries);
    }
}

std::string to_utf8(std::string bytes, std::string_view name) {
    if (!is_wide(bytes)) {
        return bytes;
    }
    using Transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
    rapidjson::MemoryStream stream(bytes.data(), bytes.size());
    Output output;
    for (UnicodeStream units(stream); units.Peek() != 0 || units.Tell() < bytes.size();) {
        if (!Transcoder::Transcode(units, output)) {
            throw Error(fmt::format("{}: byte {} is no Unicode character; the file is damaged",
                                    name, units.Tell()));
        }
    }
    return std::move(output.text);
}

} // namespace vivace::detail
