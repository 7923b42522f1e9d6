#include "format/bytes/byte_reader.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"

namespace vivace::detail {
namespace {

[[noreturn]] void fail_to_read(std::string_view name, const std::system_error& failure) {
    throw Error(failure.code() == std::errc::is_a_directory
                    ? fmt::format("{}: this is a folder; name a file in it", name)
                    : fmt::format("{}: cannot read: {}", name, platform::reason(failure)));
}

ByteReader reader_of(platform::File file, std::string name) {
    const auto input = std::make_shared<platform::File>(std::move(file));
    auto fill = [input, name = std::move(name)](std::span<char> buffer) {
        try {
            return input->read(buffer);
        } catch (const std::system_error& failure) {
            fail_to_read(name, failure);
        }
    };
    return ByteReader(std::move(fill), input->remaining());
}

} // namespace

platform::File open_to_read(const std::filesystem::path& file) {
    try {
        return {file, platform::File::Access::read};
    } catch (const std::system_error& failure) {
        throw Error(fmt::format("{}: cannot open: {}", printable(file.string()),
                                platform::reason(failure)));
    }
}

ByteReader::ByteReader(Fill fill, std::optional<std::uint64_t> size)
    : fill_(std::move(fill)), remaining_(size) {}

ByteReader ByteReader::of_memory(std::string_view bytes) {
    const auto fill = [bytes](std::span<char> buffer) mutable {
        return scan::take(bytes, buffer.size()).copy(buffer.data(), buffer.size());
    };
    return ByteReader(fill, bytes.size());
}

ByteReader ByteReader::of_descriptor(int descriptor, std::string name) {
    return reader_of(platform::File::borrow(descriptor), std::move(name));
}

ByteReader ByteReader::of_file(const std::filesystem::path& file) {
    return reader_of(open_to_read(file), printable(file.string()));
}

std::string_view ByteReader::peek(std::size_t count) {
    if (end_ - begin_ < count && fill_) {
        std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
        end_ -= std::exchange(begin_, 0);
        const auto ahead = static_cast<std::size_t>(
            std::clamp<std::uint64_t>(remaining_.value_or(chunk_size), 4096, chunk_size));
        buffer_.resize(std::max({buffer_.size(), count, ahead}));
        while (end_ < count && fill_) {
            check_limits();
            const std::size_t got = fill_(std::span(buffer_).subspan(end_));
            end_ += got;
            if (got == 0) {
                fill_ = nullptr; // A terminal would wait for more if it were asked again.
            }
        }
    }
    return std::string_view(buffer_).substr(begin_, end_ - begin_);
}

void ByteReader::skip(std::size_t count) {
    begin_ += count;
    if (remaining_) {
        *remaining_ -= std::min<std::uint64_t>(*remaining_, count);
    }
}

std::string ByteReader::take_all(const std::function<void(std::uint64_t)>& check) {
    std::string all;
    check(remaining_.value_or(0));
    all.reserve(remaining_.value_or(0));
    for (std::string_view chunk = peek(1); !chunk.empty(); chunk = peek(1)) {
        check(all.size() + chunk.size());
        all += chunk;
        skip(chunk.size());
    }
    return all;
}

} // namespace vivace::detail
