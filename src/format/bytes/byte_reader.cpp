#include "format/bytes/byte_reader.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <vivace/error.hpp>

#include "core/system/limits.hpp"
#include "core/text/printable.hpp"
#include "format/bytes/posix.hpp"

namespace vivace::detail {

ByteReader::ByteReader(Fill fill, std::optional<std::uint64_t> size)
    : fill_(std::move(fill)), remaining_(size) {}

ByteReader ByteReader::of_memory(std::string_view bytes) {
    const auto fill = [bytes](std::span<char> buffer) mutable {
        return scan::take(bytes, buffer.size()).copy(buffer.data(), buffer.size());
    };
    return ByteReader(fill, bytes.size());
}

ByteReader ByteReader::of_descriptor(int descriptor, std::string name) {
    std::optional<std::uint64_t> size;
    struct stat status{};
    if (::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        const off_t position = ::lseek(descriptor, 0, SEEK_CUR);
        if (0 <= position && position < status.st_size) {
            size = status.st_size - position;
        }
    }
    auto fill = [descriptor, name = std::move(name)](std::span<char> buffer) {
        while (true) {
            if (const ssize_t got = ::read(descriptor, buffer.data(), buffer.size()); got >= 0) {
                return static_cast<std::size_t>(got);
            }
            if (!wait_to_retry(descriptor, POLLIN)) {
                throw Error(errno == EISDIR
                                ? fmt::format("{}: this is a folder; name a file in it", name)
                                : fmt::format("{}: cannot read: {}", name, describe_errno(errno)));
            }
        }
    };
    return ByteReader(std::move(fill), size);
}

ByteReader ByteReader::of_file(const std::filesystem::path& file) {
    const std::string name = printable(file.native());
    const auto input = std::make_shared<Descriptor>(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!input->is_open()) {
        throw Error(fmt::format("{}: cannot open: {}", name, describe_errno(errno)));
    }
    ByteReader reader = of_descriptor(input->number(), name);
    reader.fill_ = [input, fill = reader.fill_](std::span<char> buffer) { return fill(buffer); };
    return reader;
}

std::string_view ByteReader::peek(std::size_t count) {
    if (end_ - begin_ < count && fill_) {
        std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
        end_ -= std::exchange(begin_, 0);
        constexpr std::size_t least_buffer = 4096;
        buffer_.resize(std::max({buffer_.size(), count, least_buffer}));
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

} // namespace vivace::detail
