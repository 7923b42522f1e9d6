#include "core/rule/tree/library.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/failure.hpp"
#include "core/rule/tree/rule_file.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "platform/desktop.hpp"

namespace vivace::detail {
namespace {

std::optional<std::string> read_regular_file(const std::filesystem::path& path,
                                             std::uint64_t memory) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) {
        return std::nullopt;
    }
    // As read, with line feeds, and twice while a heading is put in front.
    constexpr double copies = 4;
    check_memory("its file", copies * static_cast<double>(size), resolve_memory(memory));
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        throw Error(fmt::format("cannot read {}; check its permissions", printable(path.string())));
    }
    return bytes;
}

bool is_display_file(const RuleFile& file) {
    return file.name.ends_with(".rule") && is_only_for_display(file.text);
}

/// The file's name is the rule's, whatever its first line says.
RuleDefinition define_from_file(std::string_view name, const RuleFile& file, std::uint64_t memory) {
    const std::string_view heading = file.name.ends_with(".table")  ? "@TABLE\n"
                                     : file.name.ends_with(".tree") ? "@TREE\n"
                                                                    : "";
    std::string_view body = file.text;
    std::int64_t lines_before = heading.empty() ? -1 : -2;
    if (is_rule_file_text(body)) {
        body = scan::trim_left(body);
        scan::take_line(body);
        lines_before += std::ranges::count(scan::between(file.text, body), '\n');
    }
    try {
        return read_rule_file(fmt::format("@RULE {}\n{}{}", name, heading, body), lines_before,
                              memory);
    } catch (const Error& cause) {
        rethrow_unless_bad_input(cause);
        throw Error(fmt::format("{}: {}", printable(file.name), cause.what()));
    }
}

} // namespace

std::vector<std::string> vivace_path_folders() {
    const std::string variable = platform::environment("VIVACE_PATH");
    std::vector<std::string> folders;
    for (std::string_view rest = variable; !rest.empty(); scan::take(rest, 1)) {
        if (const std::string_view folder = scan::take(rest, rest.find(platform::path_separator));
            !folder.empty()) {
            folders.emplace_back(folder);
        }
    }
    return folders;
}

std::string rule_file_stem(std::string_view name) {
    std::string stem(name);
    std::ranges::replace_if(
        stem, [](char c) { return c == '/' || c == '\\' || c == ':' || c == '\0'; }, '_');
    return stem;
}

bool is_rule_file_name(std::string_view name) {
    return name.ends_with(".rule") || name.ends_with(".table") || name.ends_with(".tree");
}

std::string take_rule_path(const std::string& text, RuleOptions& options) {
    const std::string given = is_rule_file_name(text) ? text : text.substr(0, text.rfind(':'));
    if (!is_rule_file_name(given) || is_rule_file_text(text)) {
        return text;
    }
    std::vector<std::string> folders = options.folders;
    folders.insert(folders.begin(), "");
    for (const std::filesystem::path folder : folders) {
        const std::filesystem::path path = folder / given;
        if (auto bytes = read_regular_file(path, options.memory)) {
            options.files.insert(options.files.begin(),
                                 {rule_file_stem(path.filename().string()), std::move(*bytes)});
            options.folders.insert(options.folders.begin(),
                                   path.has_parent_path() ? path.parent_path().string() : ".");
            return rule_file_stem(path.stem().string()) + text.substr(given.size());
        }
    }
    throw Error(fmt::format("there is no file {}; check its path", printable(given)));
}

RuleLibrary::RuleLibrary(const RuleOptions& options)
    : options_(options), own_(options.folders), golly_(platform::golly_rule_folders()) {
    std::ranges::move(vivace_path_folders(), std::back_inserter(own_));
}

std::optional<RuleFile> RuleLibrary::find(std::span<const std::string> names, Shelf shelf,
                                          Test* wanted) const {
    std::optional<RuleFile> found;
    const auto consider = [&](const std::string& path, std::string_view bytes) {
        scan::take_prefix(bytes, "\xef\xbb\xbf");
        if (RuleFile file{path, with_line_feeds(bytes)}; wanted(file)) {
            found = std::move(file);
        }
        return found.has_value();
    };
    if (shelf == Shelf::given) {
        for (const std::string& name : names) {
            const auto file = std::ranges::find(options_.files, name, &RuleFile::name);
            if (file != options_.files.end() && consider(name, file->text)) {
                break;
            }
        }
        return found;
    }
    for (const std::filesystem::path folder : shelf == Shelf::own ? own_ : golly_) {
        for (const std::string& name : names) {
            const auto bytes = read_regular_file(folder / name, options_.memory);
            if (bytes && consider((folder / name).string(), *bytes)) {
                return found;
            }
        }
    }
    return std::nullopt;
}

std::optional<RuleDefinition> RuleLibrary::load(std::string_view name, Shelf shelf) const {
    const std::string stem = rule_file_stem(name);
    const std::string names[] = {stem + ".rule", stem + ".table", stem + ".tree"};
    const auto file =
        find(names, shelf, [](const RuleFile& each) { return !is_display_file(each); });
    if (!file) {
        return std::nullopt;
    }
    RuleDefinition rule = define_from_file(name, *file, options_.memory);
    // `Foo-x` takes the display sections that it lacks from `Foo-shared.rule`.
    if (const std::size_t dash = stem.rfind('-'); dash != std::string::npos) {
        const std::string shared[] = {stem.substr(0, dash) + "-shared.rule"};
        for (const Shelf each : {shelf, Shelf::own}) {
            if (const auto sections = find(shared, each, [](const RuleFile&) { return true; })) {
                take_display_sections(rule, sections->text, /*replaces=*/false);
                break;
            }
        }
    }
    return rule;
}

std::optional<RuleFile> RuleLibrary::find_display(std::string_view name) const {
    const std::string names[] = {rule_file_stem(name) + ".rule"};
    auto given = find(names, Shelf::given, is_display_file);
    return given ? given : find(names, Shelf::own, is_display_file);
}

std::vector<std::string> RuleLibrary::folders() const {
    std::vector<std::string> all = own_;
    all.insert(all.end(), golly_.begin(), golly_.end());
    return all;
}

} // namespace vivace::detail
