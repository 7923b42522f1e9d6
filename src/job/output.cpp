#include "job/output.hpp"

#include <fmt/core.h>

#include "format/streams.hpp"
#include "job/options/values.hpp"

namespace vivace::detail {

Format choose_output_format(std::optional<Format> requested,
                            const std::optional<std::filesystem::path>& file, Format input) {
    if (requested) {
        return *requested;
    }
    if (file) {
        if (names_picture(*file)) {
            throw UsageError(fmt::format("{}: this command writes patterns; for a picture use "
                                         "`render`",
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
    std::error_code error;
    if (std::filesystem::equivalent(a, b, error)) {
        return true;
    }
    const auto resolved = [&](const std::filesystem::path& file) {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
    };
    return !resolved(a).empty() && resolved(a) == resolved(b);
}

} // namespace vivace::detail
