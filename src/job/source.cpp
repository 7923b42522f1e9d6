#include "job/source.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "core/rule/traits.hpp"
#include "core/rule/tree/library.hpp"
#include "core/text/printable.hpp"
#include "format/apgcode/apgcode.hpp"
#include "format/names/builtins.hpp"
#include "platform/desktop.hpp"
#include "platform/file.hpp"

namespace vivace::detail {
namespace {

namespace fs = std::filesystem;

/// Whether `name` is a pattern itself. Other words are not tried as patterns, because the name of
/// a missing file, such as `boo`, can be valid RLE.
bool is_literal(std::string_view name) {
    const bool is_apgcode =
        has_apgcode_prefix(name) && name.find_first_of("./") == std::string_view::npos;
    return is_apgcode || name.starts_with('[') || name.ends_with('!') || name.ends_with("]]") ||
           name.find('\n') != std::string_view::npos;
}

/// By name, as far as the folder can be read.
std::vector<fs::directory_entry> entries_of(const fs::path& folder, std::size_t most = SIZE_MAX) {
    std::vector<fs::directory_entry> entries;
    std::error_code ignored;
    for (fs::directory_iterator entry(folder, ignored), end; entry != end && entries.size() < most;
         entry.increment(ignored)) {
        entries.push_back(*entry);
    }
    std::ranges::sort(entries);
    return entries;
}

bool goes_by_name(const fs::path& file, std::string_view name) {
    const fs::path unpacked = file.extension() == ".gz" ? file.stem() : file.filename();
    return file.filename() == name ||
           (format_of_extension(file) && name_key(unpacked.stem().string()) == name_key(name));
}

/// The match nearest the top, and among those the first by name.
std::optional<fs::path> find_below(const fs::path& top, std::string_view name) {
    constexpr std::size_t most_folders = 10'000;
    std::error_code ignored;
    if (is_regular_file(top / name, ignored)) {
        return top / name;
    }
    std::vector<fs::path> folders{top};
    for (std::size_t next = 0; next < std::min(folders.size(), most_folders); ++next) {
        for (const fs::directory_entry& entry : entries_of(folders[next])) {
            if (entry.is_directory(ignored) && !entry.is_symlink(ignored)) {
                folders.push_back(entry.path());
            } else if (goes_by_name(entry.path(), name) && entry.is_regular_file(ignored)) {
                return entry.path();
            }
        }
    }
    return std::nullopt;
}

/// The file that `name` stands for, in or below a folder of `VIVACE_PATH`, or else in Golly's
/// collection. A name matches without its extension, and as `name_key` compares. In Golly's
/// collection only such bare names count, so that a missing `gun.rle` stays an error.
std::optional<fs::path> find_pattern_file(std::string_view name) {
    std::vector<std::string> folders = vivace_path_folders();
    if (name.find_first_of("./") == std::string_view::npos) {
        std::ranges::move(platform::golly_pattern_folders(), std::back_inserter(folders));
    }
    for (const std::string& folder : folders) {
        if (auto file = name.empty() ? std::nullopt : find_below(folder, name)) {
            return file;
        }
    }
    return std::nullopt;
}

std::optional<std::string> nearest_file(const fs::path& missing) {
    const fs::path folder = missing.parent_path();
    const auto entries = entries_of(folder.empty() ? "." : folder, 10'000);
    std::vector<std::string> names(entries.size());
    std::ranges::transform(entries, names.begin(),
                           [](const fs::path& file) { return file.filename().string(); });
    const std::vector<std::string_view> views(names.begin(), names.end());
    const auto nearest = nearest_word(missing.filename().string(), views);
    if (std::error_code ignored; !nearest || !is_regular_file(folder / *nearest, ignored)) {
        return std::nullopt;
    }
    return fs::path(missing).replace_filename(*nearest).string();
}

[[noreturn]] void refuse_missing(const std::string& name) {
    if (name.empty()) {
        throw Error("the source is an empty word; name a file, or a pattern such as glider");
    }
    const bool is_path = name.find_first_of("./\\") != std::string::npos;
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
        options.file = platform::standard_input_file();
        return load_descriptor(platform::standard_input, "stdin", options);
    }
    std::error_code error;
    const fs::file_status status = fs::status(name, error);
    if (!exists(status) || is_directory(status)) {
        // Windows' cmd leaves single quotes on.
        if (name.size() > 2 && name.starts_with('\'') && name.ends_with('\'')) {
            return load_named(name.substr(1, name.size() - 2), options);
        }
        if (builtin_rle(name) || is_literal(name)) {
            if (name.ends_with('!') && name.find_first_of("$\n") == std::string::npos &&
                options.on_note) {
                options.on_note("argument: this RLE has one row; if it had more, the shell took "
                                "its $ signs, so put it in single quotes");
            }
            return load_text(name, "argument", options);
        }
        if (status.type() == fs::file_type::not_found) {
            const std::optional<fs::path> found = find_pattern_file(name);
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
    return make_source(load_named(name, overrides.for_reading({options})), name, overrides);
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
