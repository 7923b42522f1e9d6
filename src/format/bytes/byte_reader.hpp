#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "platform/file.hpp"

namespace vivace::detail {

/// Throws `Error`, naming the file and the cause.
platform::File open_to_read(const std::filesystem::path& file);

/// Bytes from a file, a pipe, memory or a decompressor, which can be looked at before they are
/// used.
class ByteReader {
public:
    /// Fills the start of a buffer and says how much; 0 means the end.
    using Fill = std::function<std::size_t(std::span<char>)>;
    /// How much it reads ahead.
    static constexpr std::size_t chunk_size = std::size_t{1} << 17U;

    explicit ByteReader(Fill fill, std::optional<std::uint64_t> size = {});
    /// `bytes` must outlive the reader.
    static ByteReader of_memory(std::string_view bytes);
    static ByteReader of_descriptor(int descriptor, std::string name);
    static ByteReader of_file(const std::filesystem::path& file);

    /// The next bytes: at least `count` of them, unless the input ends first.
    std::string_view peek(std::size_t count);
    /// Passes over bytes that `peek` has shown.
    void skip(std::size_t count);
    /// All that are left. `check` is told each size that they reach, beforehand, and may throw.
    std::string take_all(const std::function<void(std::uint64_t size)>& check);
    /// How many bytes are left, where that is known without reading them.
    std::optional<std::uint64_t> remaining() const { return remaining_; }

private:
    Fill fill_; // Empty once the input has ended.
    std::optional<std::uint64_t> remaining_;
    std::string buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
};

} // namespace vivace::detail
