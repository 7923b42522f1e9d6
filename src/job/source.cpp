#include "job/source.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "core/rule/traits.hpp"
#include "core/text/printable.hpp"
#include "format/apgcode/apgcode.hpp"
#include "format/names/builtins.hpp"
#include "job/pattern_folders.hpp"
#include "platform/file.hpp"

namespace vivace::detail {
namespace {

/// Whether `name` is a pattern itself. Other words are not tried as patterns, because the name of
/// a missing file, such as `boo`, can be valid RLE.
bool is_literal(std::string_view name) {
    const bool is_apgcode =
        has_apgcode_prefix(name) && name.find_first_of("./") == std::string_view::npos;
    return is_apgcode || name.starts_with('[') || name.ends_with('!') || name.ends_with("]]") ||
           name.find('\n') != std::string_view::npos;
}

std::optional<std::string> nearest_file(const std::filesystem::path& missing) {
    constexpr std::size_t most_entries = 10'000;
    const std::filesystem::path folder = missing.parent_path();
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end;
         entry != end && names.size() < most_entries; entry.increment(error)) {
        names.push_back(entry->path().filename().string());
    }
    std::ranges::sort(names);
    const std::vector<std::string_view> views(names.begin(), names.end());
    const auto nearest = nearest_word(missing.filename().string(), views);
    if (!nearest || !std::filesystem::is_regular_file(folder / *nearest, error)) {
        return std::nullopt;
    }
    return (folder / *nearest).string();
}

[[noreturn]] void refuse_missing(const std::string& name) {
    if (name.empty()) {
        throw Error("the source is an empty word; name a file, or a pattern such as glider");
    }
    const bool is_path = name.find_first_of("./") != std::string::npos;
    std::optional<std::string> nearest = nearest_file(name);
    if (const auto builtin = nearest_word(name, builtin_names()); !nearest && builtin) {
        nearest = *builtin;
    }
    const std::string fix = nearest   ? fmt::format("did you mean '{}'?", printable(*nearest))
                            : is_path ? "check the path"
                                      : "check the name";
    throw Error(fmt::format("{}: no such file{}; {}", printable(name),
                            is_path ? "" : " or built-in pattern", fix));
}

Loaded load_named(const std::string& name, LoadOptions options) {
    if (name == "-") {
        options.file = "/dev/stdin"; // Which leads to the file, if the shell redirected one.
        return load_descriptor(platform::standard_input, "stdin", options);
    }
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(name, error);
    if (!exists(status) || is_directory(status)) {
        if (builtin_rle(name) || is_literal(name)) {
            if (name.ends_with('!') && name.find_first_of("$\n") == std::string::npos &&
                options.on_note) {
                options.on_note("argument: this RLE has one row; if it had more, the shell took "
                                "its $ signs, so put it in single quotes");
            }
            return load_text(name, "argument", options);
        }
        if (status.type() == std::filesystem::file_type::not_found) {
            const std::optional<std::filesystem::path> found = find_pattern_file(name);
            if (!found) {
                refuse_missing(name);
            }
            if (options.on_note) {
                options.on_note(fmt::format("{} is {}", name, found->string()));
            }
            return load_file(*found, options);
        }
    }
    return load_file(name, options);
}

} // namespace

Source load_source(const std::string& name, const ReadOptions& options,
                   const Overrides& overrides) {
    return make_source(load_named(name, overrides.for_reading(options)), name, overrides);
}

Source make_source(Loaded loaded, std::string name, const Overrides& overrides) {
    overrides.apply_to(loaded);
    if (is_bare_matrix(loaded.format)) {
        require(loaded.pattern.rule(), matrix_rules, printable(name) + ": a matrix",
                "convert it to rle or pbm first");
    }
    return {std::move(loaded), std::move(name)};
}

Integer Goal::generations_from(const Integer& start) const {
    if (!is_absolute) {
        return count;
    }
    if (count < start) {
        throw UsageError(
            fmt::format("the `until` option: generation {} is in the past, for the pattern is at "
                        "generation {}; give that or a later one",
                        count.to_string(), start.to_string()));
    }
    return count - start;
}

} // namespace vivace::detail
