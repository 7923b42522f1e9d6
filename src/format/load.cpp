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
#include "format/archive/archive.hpp"
#include "format/bytes/gzip.hpp"
#include "format/formats.hpp"
#include "format/image/image.hpp"
#include "format/names/builtins.hpp"
#include "format/pbm/pbm.hpp"
#include "format/text/decode.hpp"
#include "format/text/sniff.hpp"
#include "pattern/cells.hpp"
#include "pattern/origin.hpp"

namespace vivace::detail {
namespace {

constexpr std::uint64_t most_unpacked_text = std::uint64_t{1} << 30U;

std::string read_whole_text(Input& input, bool compressed) {
    constexpr std::size_t glance = 4096;
    require_text(input.bytes.peek(glance).substr(0, glance), input.name);
    const std::uint64_t memory = input.options.memory;
    std::string text = input.bytes.take_all([&](std::uint64_t size) {
        // The other half is for decoding it, and for the cells.
        if (const std::uint64_t limit = memory / 2; size > limit) {
            refuse_over_limit("reading a text of over " +
                                  describe_bytes(static_cast<double>(limit)),
                              std::nullopt, memory);
        }
        if (compressed && size > most_unpacked_text) {
            input.fail("it unpacks to over 1 GiB of text; if that is right, unpack it first");
        }
    });
    if (!scan::is_ascii(text)) { // As UTF-8 it may take twice the room again.
        check_memory("decoding its text", 3 * static_cast<double>(text.size()), memory);
    }
    return text;
}

bool has_signature(std::string_view start, std::string_view signatures) {
    while (!signatures.empty()) {
        if (start.starts_with(scan::take_word(signatures))) {
            return start[0] != 'P' || starts_as_netpbm(start); // Prose may start with P2 as well.
        }
    }
    return false;
}

Loaded load_unpacked(Input& input, bool compressed) {
    const std::optional<Format> format = input.options.format;
    for (const FormatEntry& entry : format_table()) {
        if (format.value_or(entry.format) != entry.format) {
            continue;
        }
        if (has_signature(input.bytes.peek(netpbm_glance), entry.signatures)) {
            if (auto loaded = entry.decode ? read_images(input, entry) : entry.stream(input)) {
                return std::move(*loaded);
            }
        } else if (format && entry.read == nullptr) {
            input.fail(fmt::format("it does not start as a {} file does; drop the `format` option",
                                   entry.name));
        }
    }
    const std::string text = decode_text(read_whole_text(input, compressed), input.name);
    const Document document(builtin_rle(text).value_or(text), input.name, input.options);
    for (const Passage& passage : choose_passages(document, input.count)) {
        Loaded loaded = entry_of(passage.format).read(document, passage);
        loaded.format = passage.format;
        input.add(std::move(loaded));
    }
    Loaded first = input.finish("pattern");
    if (!document.left_out().empty()) {
        first.left_out.push_back(document.left_out());
    }
    return first;
}

Loaded load_member(Input input) {
    unpack(input.bytes, input.name);
    return load_unpacked(input, /*compressed=*/true);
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
void finish_loading(Loaded& loaded, const Input& input) {
    const LoadOptions& options = input.options;
    if (!loaded.misfit.empty() && !options.gets_new_grid) {
        throw Error(loaded.misfit);
    }
    Pattern& pattern = loaded.pattern;
    loaded.mark = take_mark(pattern, input.name);
    apply_image_options(loaded, input);
    PatternAccess::origin(pattern) = std::make_shared<const PatternOrigin>(
        PatternOrigin{.file = options.file.empty() ? "" : platform::full_name(options.file),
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

Loaded load_bytes(ByteReader bytes, std::string_view given_name, LoadOptions options) {
    const std::string name = printable(given_name);
    check_image_options(options.image);
    const Work reading({.memory = resolve_memory(options.memory)});
    options.memory = reading.memory();
    try {
        Input input{std::move(bytes), name, options};
        const bool compressed = unpack(input.bytes, name);
        Loaded loaded = input.bytes.peek(4).starts_with("PK\3\4")
                            ? load_archive(input, load_member)
                            : load_unpacked(input, compressed);
        for (Loaded& other : loaded.rest) {
            other.left_out = loaded.left_out;
            finish_loading(other, input);
        }
        finish_loading(loaded, input);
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

Loaded load_file(const std::filesystem::path& file, LoadOptions options) {
    options.rule_folders = beside(file, options).rule_folders;
    options.file = file;
    return load_bytes(ByteReader::of_file(file), file.string(), std::move(options));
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
                            {"threshold", "the `image.threshold` option"},
                            {"width", "the `image.width` option"},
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
