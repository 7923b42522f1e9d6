#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace vivace::detail {

/// Where bytes go. Failures throw `Error`, naming the file and the cause.
class Sink {
public:
    Sink() = default;
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;
    virtual ~Sink() = default;

    virtual void write(std::string_view bytes) = 0;
    /// Passes on what has been held back, for a reader that waits. Compressed output stays back.
    virtual void flush() {}
    /// Makes the output final. Without it, a file keeps its old content.
    virtual void commit() = 0;
    /// The new file that `commit` puts in place, for other processes to write parts of. Empty for
    /// a stream or a compressed file.
    virtual std::filesystem::path draft() { return {}; }
};

/// Hands each piece to a function, which may throw to give up the writing.
class SinkTo final : public Sink {
public:
    explicit SinkTo(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

    void write(std::string_view bytes) override { take_(bytes); }
    void commit() override {}

private:
    std::function<void(std::string_view)> take_;
};

/// Replaces `file` atomically and durably on `commit`, compressing if its name ends in `.gz`.
/// An unwritable place fails here, so open it before the work.
std::unique_ptr<Sink> open_file_sink(const std::filesystem::path& file);
std::unique_ptr<Sink> open_descriptor_sink(int descriptor, const std::string& name);

} // namespace vivace::detail
