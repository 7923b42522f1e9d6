#include <vivace/io.hpp>

#include <utility>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "format/streams.hpp"

namespace vivace {
namespace {

class StringSink final : public detail::Sink {
public:
    explicit StringSink(std::string& text) : text_(text) {}

    void write(std::string_view bytes) override { text_ += bytes; }
    void commit() override {}

private:
    std::string& text_;
};

} // namespace

Pattern read(const std::filesystem::path& file, const ReadOptions& options) {
    return detail::load_file(file, options).pattern;
}

Pattern parse(std::string_view text, const ReadOptions& options) {
    return detail::load_text(text, "text", options).pattern;
}

void write(const Pattern& pattern, const std::filesystem::path& file, const WriteOptions& options) {
    const Format format =
        options.format.value_or(detail::format_of_extension(file).value_or(Format::rle));
    if (const auto why = detail::why_unwritable(pattern, format)) {
        throw Error(detail::printable(file.native()) + ": " + *why);
    }
    const auto sink = detail::open_file_sink(file);
    detail::save(pattern, format, *sink, options.on_note);
    sink->commit();
}

std::string to_string(const Pattern& pattern, Format format) {
    std::string text;
    StringSink sink(text);
    detail::save(pattern, format, sink, {});
    return text;
}

} // namespace vivace
