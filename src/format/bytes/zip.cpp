#include "format/bytes/zip.hpp"

#include <algorithm>
#include <memory>
#include <new>

#include <fmt/core.h>
#define ZLIB_CONST
#include <minizip/unzip.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "core/work.hpp"

namespace vivace::detail {
namespace {

/// minizip, reading from memory.
class ZipFile {
public:
    ZipFile(std::string_view bytes, std::string_view name) : bytes_(bytes), name_(name) {
        zlib_filefunc64_def calls{};
        calls.opaque = this;
        calls.zopen64_file = [](void* self, auto...) { return self; };
        calls.zread_file = [](void* self, void*, void* buffer, auto size) -> decltype(size) {
            auto& file = *static_cast<ZipFile*>(self);
            const std::size_t count = file.bytes_.copy(static_cast<char*>(buffer), size, file.at_);
            file.at_ += count;
            return count;
        };
        calls.ztell64_file = [](void* self, void*) -> ZPOS64_T {
            return static_cast<ZipFile*>(self)->at_;
        };
        calls.zseek64_file = [](void* self, void*, ZPOS64_T offset, int origin) -> long {
            auto& file = *static_cast<ZipFile*>(self);
            offset += origin == ZLIB_FILEFUNC_SEEK_CUR ? file.at_ : 0;
            offset += origin == ZLIB_FILEFUNC_SEEK_END ? file.bytes_.size() : 0;
            file.at_ = std::min<ZPOS64_T>(offset, file.bytes_.size());
            return 0;
        };
        calls.zclose_file = calls.zerror_file = [](void*, void*) { return 0; };
        handle_ = unzOpen2_64("", &calls);
        check(handle_ != nullptr);
    }
    ZipFile(const ZipFile&) = delete;
    ZipFile& operator=(const ZipFile&) = delete;
    ~ZipFile() { unzClose(handle_); }

    unzFile handle() const { return handle_; }

    [[noreturn]] void fail(std::string_view why) const {
        throw Error(fmt::format("{}: {}", name_, why));
    }
    void check(bool is_well) const {
        if (!is_well) {
            fail("the zip archive is damaged or cut off; download it again");
        }
    }

private:
    std::string_view bytes_;
    std::string_view name_;
    std::size_t at_ = 0;
    unzFile handle_ = nullptr;
};

/// So that a good archive is not called damaged.
int unless_out_of_memory(int status) {
    return status == Z_MEM_ERROR || status == UNZ_INTERNALERROR ? throw std::bad_alloc() : status;
}

ByteReader open_zip_entry(const std::shared_ptr<ZipFile>& zip, std::string_view member,
                          const unz_file_info64& entry, unz64_file_pos place) {
    const auto refuse_if = [&](bool holds, std::string_view why) {
        if (holds) {
            zip->fail(fmt::format("{} {}; unpack it first", printable(member), why));
        }
    };
    refuse_if(entry.flag % 2 != 0, "has a password");
    refuse_if(entry.compression_method != 0 && entry.compression_method != Z_DEFLATED,
              "is not packed by deflate");
    unzCloseCurrentFile(zip->handle());
    const bool is_open = unzGoToFilePos64(zip->handle(), &place) == UNZ_OK &&
                         unless_out_of_memory(unzOpenCurrentFile(zip->handle())) == UNZ_OK;
    // Debian 12's minizip passes over ZIP64's sizes and places, and leaves their markers.
    constexpr unsigned zip64_version = 45;
    refuse_if(entry.uncompressed_size == UINT32_MAX || entry.compressed_size == UINT32_MAX ||
                  (!is_open && entry.version_needed >= zip64_version),
              "is damaged, or needs a minizip that reads ZIP64");
    zip->check(is_open);
    auto fill = [zip, left = entry.uncompressed_size](std::span<char> buffer) mutable {
        if (left == 0) {
            return std::size_t{0};
        }
        const auto wanted = std::min<std::uint64_t>({buffer.size(), left, ByteReader::chunk_size});
        const int count =
            unless_out_of_memory(unzReadCurrentFile(zip->handle(), buffer.data(), wanted));
        zip->check(count > 0);
        left -= count;
        zip->check(left > 0 || unzCloseCurrentFile(zip->handle()) == UNZ_OK); // The checksum.
        return static_cast<std::size_t>(count);
    };
    return ByteReader(std::move(fill), entry.uncompressed_size);
}

} // namespace

std::vector<ZipMember> list_zip(std::string_view archive, std::string_view name) {
    const auto zip = std::make_shared<ZipFile>(archive, name);
    std::vector<ZipMember> members;
    std::string buffer(UINT16_MAX, '\0');
    // minizip does not itself report the end of exactly 65,535 entries.
    unz_global_info64 whole{};
    zip->check(unzGetGlobalInfo64(zip->handle(), &whole) == UNZ_OK);
    for (int status = unzGoToFirstFile(zip->handle()); members.size() < whole.number_entry;
         status = unzGoToNextFile(zip->handle())) {
        check_limits();
        unz_file_info64 entry{};
        unz64_file_pos place{};
        zip->check(status == UNZ_OK && unzGetFilePos64(zip->handle(), &place) == UNZ_OK &&
                   unzGetCurrentFileInfo64(zip->handle(), &entry, buffer.data(), buffer.size(),
                                           nullptr, 0, nullptr, 0) == UNZ_OK);
        const std::string member = buffer.substr(0, entry.size_filename);
        members.push_back({member, [=] { return open_zip_entry(zip, member, entry, place); }});
    }
    return members;
}

} // namespace vivace::detail
