/// The way from bytes to a pattern: unpack, decode, find the passage, and call its reader.

#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/advice.hpp"
#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "format/bytes/gzip.hpp"
#include "format/formats.hpp"
#include "format/names/builtins.hpp"
#include "format/streams.hpp"
#include "format/text/decode.hpp"
#include "format/text/sniff.hpp"
#include "pattern/cells.hpp"
#include "pattern/origin.hpp"

namespace vivace::detail {
namespace {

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
    if (!scan::is_ascii(text)) { // As UTF-8 it may take twice the room again.
        check_memory("decoding its text", 3 * static_cast<double>(text.size()), memory);
    }
    return text;
}

Loaded load_within_memory(ByteReader bytes, const std::string& name, const ReadOptions& options) {
    const bool compressed = unpack(bytes, name);
    for (const FormatEntry& entry : format_table()) {
        if (entry.stream != nullptr && options.format.value_or(entry.format) == entry.format) {
            if (auto loaded = entry.stream(bytes, name, options)) {
                loaded->format = entry.format;
                for (Loaded& other : loaded->rest) {
                    other.format = entry.format;
                }
                return std::move(*loaded);
            }
        }
    }
    const std::string text =
        decode_text(read_whole_text(bytes, name, options.memory, compressed), name);
    const Document document(builtin_rle(text).value_or(text), name, options);
    const auto [passages, count] = choose_passages(document);
    std::vector<Loaded> picked;
    for (const Passage& passage : passages) {
        picked.push_back(entry_of(passage.format).read(document, passage));
        picked.back().format = passage.format;
    }
    if (!document.left_out().empty()) {
        picked.front().left_out.push_back(document.left_out());
    }
    return first_with_rest(std::move(picked), count);
}

bool has_coordinates(const Loaded& loaded) {
    if (loaded.pattern.grid().is_board() || loaded.format == Format::cells) {
        return false;
    }
    // Where a pattern starts at the corner, its RLE need not say so.
    const Rect box = loaded.pattern.bounds().value_or(Rect());
    return entry_of(loaded.format).read == read_life || box.x != 0 || box.y != 0;
}

/// What is the same after every reader.
void finish_loading(Loaded& loaded, const std::string& name, const LoadOptions& options) {
    if (!loaded.misfit.empty() && !options.gets_new_grid) {
        throw Error(loaded.misfit);
    }
    Pattern& pattern = loaded.pattern;
    loaded.mark = take_mark(pattern, name);
    std::error_code ignored;
    PatternAccess::origin(pattern) = std::make_shared<const PatternOrigin>(
        PatternOrigin{.file = options.file.empty() ? "" : canonical(options.file, ignored),
                      .left_out = std::move(loaded.left_out),
                      .rule = pattern.rule(),
                      .grid = pattern.grid(),
                      .has_comments = !pattern.comments().empty(),
                      .has_generation = pattern.generation() != 0,
                      .has_coordinates = !options.file.empty() && has_coordinates(loaded),
                      .has_incidental_marks = has_marks(pattern.rule()) && !options.keep_states &&
                                              !options.rule && !loaded.mark});
    if (options.keep_states == false) {
        pattern = without_marks(std::move(pattern));
    }
}

} // namespace

Loaded first_with_rest(std::vector<Loaded> picked, std::size_t count) {
    Loaded first = std::move(picked.front());
    std::ranges::move(std::span(picked).subspan(1), std::back_inserter(first.rest));
    first.count = std::max(first.count, count);
    return first;
}

Loaded load_bytes(ByteReader bytes, std::string_view given_name, LoadOptions options) {
    const std::string name = printable(given_name);
    const Work reading({.memory = resolve_memory(options.memory)});
    options.memory = reading.memory();
    try {
        Loaded loaded = load_within_memory(std::move(bytes), name, options);
        if (loaded.count > loaded.rest.size() + 1) {
            loaded.left_out.insert(loaded.left_out.begin(), "its other patterns");
        }
        for (Loaded& other : loaded.rest) {
            std::ranges::copy(other.left_out, std::back_inserter(loaded.left_out));
        }
        for (Loaded& other : loaded.rest) {
            other.left_out = loaded.left_out;
            finish_loading(other, name, options);
        }
        finish_loading(loaded, name, options);
        return loaded;
    } catch (const MemoryError& error) {
        const std::string_view message = error.what();
        throw message.starts_with(name + ":") ? error
                                              : MemoryError(fmt::format("{}: {}", name, message));
    }
}

Loaded load_descriptor(int descriptor, std::string_view name, const LoadOptions& options) {
    return load_bytes(ByteReader::of_descriptor(descriptor, printable(name)), name, options);
}

ReadOptions beside(const std::filesystem::path& file, ReadOptions options) {
    const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
    options.rule_folders.insert(options.rule_folders.begin(), folder.string());
    return options;
}

Loaded load_file(const std::filesystem::path& file, const LoadOptions& options) {
    return load_bytes(ByteReader::of_file(file), file.native(),
                      {beside(file, options), file, options.gets_new_grid});
}

Loaded load_text(std::string_view text, std::string_view name, const LoadOptions& options) {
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

namespace vivace {
namespace {

Pattern with_rule_of(const ReadOptions& options, Pattern pattern) {
    const Rule rule = options.rule.value_or(pattern.rule());
    return detail::with_rule(std::move(pattern), rule);
}

[[noreturn]] void rethrow_for_read_options() {
    detail::rethrow_worded({{"format", "the `format` option"},
                            {"memory", "the `memory` option"},
                            {"rule", "the `rule` option"},
                            {"rules", "the `rule_folders` option"}});
}

} // namespace

Pattern read(const std::filesystem::path& file, const ReadOptions& options) try {
    return with_rule_of(options, detail::load_file(file, {options}).pattern);
} catch (const Error&) {
    rethrow_for_read_options();
}

Pattern parse(std::string_view text, const ReadOptions& options) try {
    return with_rule_of(options, detail::load_text(text, "text", {options}).pattern);
} catch (const Error&) {
    rethrow_for_read_options();
}

} // namespace vivace
