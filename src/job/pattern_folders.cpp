#include "job/pattern_folders.hpp"

#include <algorithm>
#include <vector>

#include "core/rule/tree/rule_file.hpp"
#include "core/text/phrases.hpp"
#include "format/streams.hpp"
#include "platform/desktop.hpp"

namespace vivace::detail {
namespace {

namespace fs = std::filesystem;

bool goes_by_name(const fs::path& file, std::string_view name) {
    const fs::path unpacked = file.extension() == ".gz" ? file.stem() : file.filename();
    return file.filename() == name ||
           (format_of_extension(file) && name_key(unpacked.stem().native()) == name_key(name));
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
        std::vector<fs::directory_entry> entries;
        for (fs::directory_iterator entry(folders[next], ignored), end; entry != end;
             entry.increment(ignored)) {
            entries.push_back(*entry);
        }
        std::ranges::sort(entries);
        for (const fs::directory_entry& entry : entries) {
            if (entry.is_directory(ignored) && !entry.is_symlink(ignored)) {
                folders.push_back(entry.path());
            } else if (goes_by_name(entry.path(), name) && entry.is_regular_file(ignored)) {
                return entry.path();
            }
        }
    }
    return std::nullopt;
}

} // namespace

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

} // namespace vivace::detail
