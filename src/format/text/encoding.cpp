/// Whether bytes are text, and that text as UTF-8.

#include <iterator>

#include <boost/endian/arithmetic.hpp>
#include <boost/locale/utf.hpp>
#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/scan.hpp"
#include "format/text/decode.hpp"

namespace vivace::detail {
namespace {

/// Boost's `utf_to_utf`, but for a bad unit: that would drop it, and with it the next, which may be
/// a line end. Here a byte stands for itself, which is Latin-1.
template <class Unit>
std::string utf8_from(std::string bytes) {
    namespace utf = boost::locale::utf;
    std::string text;
    text.reserve(2 * bytes.size());
    bytes.append(std::is_same_v<Unit, boost::endian::little_uint16_t> ? 1 : 0, '\0'); // If trimmed.
    const auto* next = reinterpret_cast<const Unit*>(bytes.data());
    for (const Unit* const end = next + (bytes.size() / sizeof(Unit)); next != end;) {
        const Unit* const unit = next;
        utf::code_point code = utf::utf_traits<Unit>::decode(next, end);
        if (!utf::is_valid_codepoint(code)) {
            code = sizeof(Unit) == 1 ? static_cast<utf::code_point>(*unit) : 0xFFFDU;
            next = unit + 1;
        }
        utf::utf_traits<char>::encode(code, std::back_inserter(text));
    }
    return text;
}

using Decoder = std::string(std::string);

/// By the byte-order mark. With none, ASCII in UTF-16 shows as a NUL in every other byte.
Decoder* wide_decoder_for(std::string_view start) {
    using namespace boost::endian;
    using namespace std::string_view_literals;
    if (start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("\0\0\xFE\xFF"sv)) {
        return start[0] == '\0' ? utf8_from<big_uint32_t> : utf8_from<little_uint32_t>;
    }
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
        return start[0] == '\xFE' ? utf8_from<big_uint16_t> : utf8_from<little_uint16_t>;
    }
    if (start.size() >= 4 && (start[0] == '\0') == (start[2] == '\0') &&
        (start[1] == '\0') == (start[3] == '\0') && (start[0] == '\0') != (start[1] == '\0')) {
        return start[0] == '\0' ? utf8_from<big_uint16_t> : utf8_from<little_uint16_t>;
    }
    return nullptr;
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
    if (wide_decoder_for(start) == nullptr && scan::has(start, '\0')) {
        throw Error(fmt::format("{}: this is binary data, not a pattern", name));
    }
}

std::string to_utf8(std::string bytes) {
    if (Decoder* const decode = wide_decoder_for(bytes)) {
        return decode(std::move(bytes));
    }
    return scan::is_ascii(bytes) ? std::move(bytes) : utf8_from<unsigned char>(std::move(bytes));
}

} // namespace vivace::detail
