#include "job/output.hpp"

#include <fmt/core.h>

#include "core/rule/tree/library.hpp"
#include "format/streams.hpp"
#include "job/options/values.hpp"
#include "platform/file.hpp"

namespace vivace::detail {

Format choose_output_format(std::optional<Format> requested,
                            const std::optional<std::filesystem::path>& file, Format input) {
    if (std::error_code ignored;
        file && is_rule_file_name(file->string()) && is_regular_file(*file, ignored)) {
        throw UsageError(file->string() +
                         ": a pattern would replace this rule file; save to another file");
    }
    if (requested) {
        return *requested;
    }
    if (file) {
        if (names_picture(*file)) {
            throw UsageError(fmt::format("{}: this command writes patterns, such as .rle; for a "
                                         "picture use `render`",
                                         file->string()));
        }
        if (const auto why = why_misnamed(*file)) {
            throw UsageError(file->string() + ": " + *why);
        }
        if (const std::optional<Format> named = format_of_extension(*file)) {
            return *named;
        }
    }
    return is_writable(input) ? input : Format::rle;
}

std::filesystem::path rescue_beside(const std::filesystem::path& file, const Pattern& pattern,
                                    Format format) {
    std::filesystem::path stem = file;
    if (stem.extension() == ".gz") {
        stem.replace_extension();
    }
    stem.replace_extension();
    std::filesystem::path rescue = fmt::format("{}.{}", stem.string(), format_name(format));
    std::error_code ignored;
    for (int copy = 2; exists(std::filesystem::symlink_status(rescue, ignored)); ++copy) {
        rescue = fmt::format("{}-{}.{}", stem.string(), copy, format_name(format));
    }
    write(pattern, rescue, {.format = format});
    return rescue;
}

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    std::error_code ignored;
    return equivalent(a, b, ignored) ||
           (!a.empty() && !b.empty() && platform::full_name(a) == platform::full_name(b));
}

} // namespace vivace::detail
