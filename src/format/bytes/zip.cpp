/// The directory at the archive's end, whose fields are in section 4.3 of PKWARE's APPNOTE.

#include "format/bytes/zip.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "core/work.hpp"
#include "format/bytes/gzip.hpp"

namespace vivace::detail {
namespace {

/// Some of an archive's bytes, of which none beyond the end is ever read.
struct ZipBytes {
    std::string_view bytes;
    std::string_view name;

    void check(bool is_well) const {
        if (!is_well) {
            throw Error(
                fmt::format("{}: the zip archive is damaged or cut off; download it again", name));
        }
    }
    ZipBytes from(std::uint64_t start, std::uint64_t count = 0) const {
        check(start <= bytes.size() && count <= bytes.size() - start);
        return {bytes.substr(static_cast<std::size_t>(start)), name};
    }
    std::uint64_t number(std::uint64_t start, std::size_t count) const {
        std::uint64_t value = 0;
        for (const std::string_view digits = from(start, count).bytes; count > 0;) {
            value = (value << 8U) | static_cast<unsigned char>(digits[--count]);
        }
        return value;
    }
    /// The number of four bytes at `start` of an entry. Of its two sizes and its place, each that
    /// is too large for that is in ZIP64's extra field.
    std::uint64_t wide_number(std::size_t start) const {
        if (number(start, 4) != UINT32_MAX) {
            return number(start, 4);
        }
        ZipBytes extra = from(46 + number(28, 2));
        extra.bytes = extra.bytes.substr(0, static_cast<std::size_t>(number(30, 2)));
        while (extra.number(0, 2) != 1) {
            extra = extra.from(4 + extra.number(2, 2));
        }
        const int before = start == 24 ? 0
                                       : (number(24, 4) == UINT32_MAX ? 8 : 0) +
                                             (number(20, 4) == UINT32_MAX ? 8 : 0);
        return extra.number(4 + before, 8);
    }
};

ByteReader open_zip_entry(const ZipBytes& archive, const ZipBytes& entry, std::string_view member) {
    const bool is_stored = entry.number(10, 2) == 0;
    if (const bool is_locked = entry.number(8, 2) % 2 != 0;
        is_locked || (!is_stored && entry.number(10, 2) != 8)) {
        throw Error(fmt::format("{}: {} {}; unpack it first", archive.name, printable(member),
                                is_locked ? "has a password" : "is not packed by deflate"));
    }
    const ZipBytes header = archive.from(entry.wide_number(42));
    std::string_view data = header.from(30 + header.number(26, 2) + header.number(28, 2)).bytes;
    const auto copy = [data](std::span<char> buffer) mutable {
        const std::size_t count = data.copy(buffer.data(), buffer.size());
        data.remove_prefix(count);
        return count;
    };
    auto fill = [entry, read = is_stored ? ByteReader::Fill(copy) : inflating(data),
                 left = entry.wide_number(24), sum = 0U](std::span<char> buffer) mutable {
        const auto wanted = std::min<std::uint64_t>({buffer.size(), left, ByteReader::chunk_size});
        const std::size_t count = read(buffer.first(static_cast<std::size_t>(wanted)));
        sum = crc32_after(sum, {buffer.data(), count});
        left -= count;
        entry.check(left == 0 ? sum == entry.number(16, 4) : count > 0);
        return count;
    };
    return ByteReader(std::move(fill), entry.wide_number(24));
}

} // namespace

std::vector<ZipMember> list_zip(std::string_view archive, std::string_view name) {
    const ZipBytes whole{archive, name};
    const std::size_t end = archive.rfind("PK\5\6");
    std::uint64_t start = whole.from(end).number(16, 4);
    if (start == UINT32_MAX) { // Just before the end is the place of ZIP64's.
        start = whole.from(whole.number(end - 12, 8)).number(48, 8);
    }
    std::vector<ZipMember> members;
    ZipBytes entry = whole.from(start);
    while (entry.bytes.starts_with("PK\1\2")) {
        check_limits();
        const auto length = static_cast<std::size_t>(entry.number(28, 2));
        const std::string_view member = entry.from(46, length).bytes.substr(0, length);
        members.push_back({std::string(member), entry.wide_number(24),
                           [=] { return open_zip_entry(whole, entry, member); }});
        entry = entry.from(46 + length + entry.number(30, 2) + entry.number(32, 2));
    }
    entry.check(entry.bytes.starts_with("PK\5") || entry.bytes.starts_with("PK\6"));
    return members;
}

} // namespace vivace::detail
