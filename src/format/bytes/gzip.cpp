#include "format/bytes/gzip.hpp"

#include <new>
#include <utility>

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>

#include <vivace/error.hpp>

#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

constexpr int gzip_window_bits = MAX_WBITS + 16; // zlib's way to ask for the gzip wrapper.

bool starts_as_gzip(ByteReader& bytes) {
    return bytes.peek(2).starts_with("\x1f\x8b");
}

void give_input(z_stream& stream, std::string_view bytes) {
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
}

void give_output(z_stream& stream, std::span<char> buffer) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = static_cast<uInt>(buffer.size());
}

class Inflater {
public:
    Inflater(ByteReader packed, std::string name)
        : packed_(std::move(packed)), name_(std::move(name)) {
        if (inflateInit2(&stream_, gzip_window_bits) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream_); }

    std::size_t fill(std::span<char> buffer) {
        give_output(stream_, buffer);
        while (stream_.avail_out == buffer.size() && !ended_) {
            inflate_some();
        }
        return buffer.size() - stream_.avail_out;
    }

private:
    void inflate_some() {
        const std::string_view input = packed_.peek(1);
        give_input(stream_, input);
        const int status = inflate(&stream_, Z_NO_FLUSH);
        packed_.skip(input.size() - stream_.avail_in);
        if (status == Z_STREAM_END) {
            // `cat a.gz b.gz` is one gzip file.
            ended_ = !starts_as_gzip(packed_);
            inflateReset(&stream_);
            if (ended_ && !is_padding(packed_.peek(2))) {
                fail("damaged");
            }
        } else if (status == Z_MEM_ERROR) {
            throw std::bad_alloc();
        } else if (status != Z_OK) {
            fail(status == Z_BUF_ERROR ? "cut off" : "damaged");
        }
    }

    static bool is_padding(std::string_view bytes) {
        return std::ranges::all_of(bytes, [](char c) { return c == '\0' || scan::space(c); });
    }

    [[noreturn]] void fail(std::string_view how) const {
        throw Error(fmt::format("{}: the gzip data is {}; download or copy it again", name_, how));
    }

    ByteReader packed_;
    std::string name_;
    z_stream stream_{};
    bool ended_ = false;
};

class GzipSink final : public Sink {
public:
    explicit GzipSink(std::unique_ptr<Sink> sink) : sink_(std::move(sink)) {
        // Higher levels take several times as long on a soup, and save about a tenth.
        constexpr int level = 3;
        constexpr int memory_level = 8;
        if (deflateInit2(&stream_, level, Z_DEFLATED, gzip_window_bits, memory_level,
                         Z_DEFAULT_STRATEGY) != Z_OK) {
            throw std::bad_alloc();
        }
        header_.os = 3; // Unix, so that every system writes the same bytes.
        deflateSetHeader(&stream_, &header_);
    }
    ~GzipSink() override { deflateEnd(&stream_); }

    void write(std::string_view bytes) override {
        while (!bytes.empty()) {
            deflate_all(scan::take(bytes, ByteReader::chunk_size), Z_NO_FLUSH);
        }
    }

    void commit() override {
        deflate_all({}, Z_FINISH);
        sink_->commit();
    }

private:
    void deflate_all(std::string_view bytes, int flush) {
        give_input(stream_, bytes);
        do {
            give_output(stream_, buffer_);
            deflate(&stream_, flush);
            sink_->write({buffer_.data(), buffer_.size() - stream_.avail_out});
        } while (stream_.avail_out == 0);
    }

    std::unique_ptr<Sink> sink_;
    gz_header header_{};
    z_stream stream_{};
    std::string buffer_ = std::string(ByteReader::chunk_size, '\0');
};

} // namespace

bool unpack(ByteReader& bytes, const std::string& name) {
    int layers = 0;
    for (; starts_as_gzip(bytes); ++layers) {
        if (constexpr int most_layers = 4; layers == most_layers) {
            throw Error(fmt::format("{}: it is compressed more than {} times over; unpack it first",
                                    name, most_layers));
        }
        const auto inflater = std::make_shared<Inflater>(std::move(bytes), name);
        bytes = ByteReader([inflater](std::span<char> buffer) { return inflater->fill(buffer); });
    }
    return layers > 0;
}

std::unique_ptr<Sink> gzipped(std::unique_ptr<Sink> sink) {
    return std::make_unique<GzipSink>(std::move(sink));
}

} // namespace vivace::detail
