/// The way from bytes to a pattern: unpack, decode, find the passage, and call its reader.

#include <utility>

#include <fcntl.h>
#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "format/builtins.hpp"
#include "format/bytes/gzip.hpp"
#include "format/bytes/posix.hpp"
#include "format/macrocell/macrocell.hpp"
#include "format/pbm/reader.hpp"
#include "format/streams.hpp"
#include "format/text/decode.hpp"
#include "format/text/readers.hpp"
#include "format/text/sniff.hpp"

namespace vivace::detail {
namespace {

constexpr int most_gzip_layers = 4;
constexpr std::uint64_t most_unpacked_text = std::uint64_t{1} << 30U;

std::string read_whole_text(ByteReader& bytes, std::string_view name, std::uint64_t memory,
                            bool compressed) {
    constexpr std::size_t glance = 4096;
    require_text(bytes.peek(glance), name);
    // The other half is for decoding it, and for the cells.
    const std::uint64_t limit = memory / 2;
    const auto check = [&](std::uint64_t size) {
        if (size > limit) {
            refuse_over_limit("reading a text of over " +
                                  describe_bytes(static_cast<double>(limit)),
                              std::nullopt, memory);
        }
        if (compressed && size > most_unpacked_text) {
            throw Error(fmt::format("{}: it unpacks to over 1 GiB of text; if that is right, "
                                    "unpack it first with gunzip",
                                    name));
        }
    };
    std::string text;
    check(bytes.remaining().value_or(0));
    text.reserve(bytes.remaining().value_or(0));
    for (std::string_view chunk = bytes.peek(glance); !chunk.empty();
         chunk = bytes.peek(ByteReader::chunk_size)) {
        check(text.size() + chunk.size());
        text += chunk;
        bytes.skip(chunk.size());
    }
    return text;
}

Pattern read_macrocell_passage(const Document& document, std::string_view text) {
    // Its reader keeps a record of every line, however short.
    constexpr std::uint64_t memory_per_line = 48;
    const auto lines = static_cast<std::uint64_t>(std::ranges::count(text, '\n'));
    check_memory(fmt::format("reading its {} lines", lines),
                 static_cast<double>(lines * memory_per_line), document.options().memory);
    // It counts lines itself, so those above the passage are given as empty ones.
    const auto above = std::ranges::count(scan::between(document.text(), text), '\n');
    const std::string padded = above == 0 ? "" : std::string(above, '\n').append(text);
    return read_macrocell(above == 0 ? text : padded, document.name(), document.options());
}

Pattern read_passage(const Document& document, const Passage& passage) {
    switch (passage.format) {
    case Format::json:
        return read_bracketed(document, passage);
    case Format::csv:
        return read_table(document, passage);
    case Format::cells:
        return read_picture(document, passage);
    case Format::life105:
    case Format::life106:
        return read_life(document, passage);
    case Format::mcell:
        return read_mcell(document, passage);
    case Format::apgcode:
        return read_apgcode(document, passage);
    case Format::mc:
        return read_macrocell_passage(document, passage.text);
    case Format::pbm: {
        ByteReader bytes = ByteReader::of_memory(scan::trim_left(passage.text));
        return read_pbm(bytes, document.name(), {.memory = document.options().memory});
    }
    default:
        return read_rle(document, passage);
    }
}

Loaded load_within_memory(ByteReader bytes, const std::string& name, const ReadOptions& options) {
    int layers = 0;
    for (; starts_as_gzip(bytes); ++layers) {
        if (layers == most_gzip_layers) {
            throw Error(fmt::format("{}: it is compressed more than {} times over; unpack it first",
                                    name, most_gzip_layers));
        }
        bytes = gunzipped(std::move(bytes), name);
    }
    if (options.format.value_or(Format::pbm) == Format::pbm && starts_as_pbm(bytes)) {
        return {read_pbm(bytes, name, options), Format::pbm};
    }
    if (options.format.value_or(Format::mc) == Format::mc && options.pick <= 1 &&
        starts_as_own_large_macrocell(bytes)) {
        return {read_macrocell(bytes, name, options), Format::mc};
    }
    const std::string text = decode_text(read_whole_text(bytes, name, options.memory, layers > 0));
    const Document document(builtin_rle(text).value_or(text), name, options);
    const Passage passage = choose_passage(document);
    return {read_passage(document, passage), passage.format};
}

Loaded load_bytes(ByteReader bytes, const std::string& name, ReadOptions options) {
    options.memory = resolve_memory(options.memory);
    try {
        return load_within_memory(std::move(bytes), name, options);
    } catch (const MemoryError& error) {
        const std::string_view message = error.what();
        throw message.starts_with(name + ":") ? error
                                              : MemoryError(fmt::format("{}: {}", name, message));
    }
}

} // namespace

Loaded load_descriptor(int descriptor, std::string_view name, const ReadOptions& options) {
    const std::string shown_name = printable(name);
    return load_bytes(ByteReader::of_descriptor(descriptor, shown_name), shown_name, options);
}

Loaded load_file(const std::filesystem::path& file, const ReadOptions& options) {
    const Descriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!input.is_open()) {
        const std::string cause = describe_errno(errno);
        throw Error(fmt::format("{}: cannot open: {}", printable(file.native()), cause));
    }
    return load_descriptor(input.number(), file.native(), options);
}

Loaded load_text(std::string_view text, std::string_view name, const ReadOptions& options) {
    const std::string shown_name = printable(name);
    const std::string_view word = scan::trim(text);
    const bool could_be_name =
        !options.format && !builtin_rle(word) && word.find_first_not_of("oOxX- ") != scan::npos &&
        std::ranges::all_of(word, [](char c) { return scan::letter(c) || scan::one_of(c, "-_ "); });
    if (const auto nearest = could_be_name ? nearest_word(word, builtin_names()) : std::nullopt) {
        throw Error(fmt::format("{}: no built-in pattern is called {}; did you mean '{}'?",
                                shown_name, quoted_excerpt(word), *nearest));
    }
    return load_bytes(ByteReader::of_memory(text), shown_name, options);
}

} // namespace vivace::detail
