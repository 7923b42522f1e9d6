#include "core/text/advice.hpp"

#include <array>
#include <utility>

#include <vivace/error.hpp>

#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

/// Where C++ has other means than an option of that name, messages name those.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> means_of_cpp = {{
    {"the `folders` option", "the `rules` option"},
    {"the `width` and `height` options", "the `size` option"},
    {"call `set_grid({})`", "set the `edges` option to none"},
    {"`set_grid`", "the `size` option"},
    {"`check_command`", "the `check_command` option"},
    {"`render`", "the `render` option"},
}};

/// Returns whether the reader has every option named. One that they lack keeps its bare name.
bool spell_options(std::string& text, const Spellings& spellings) {
    for (const auto& [means, option] : means_of_cpp) {
        if (const std::size_t at = text.find(means); at != scan::npos) {
            text.replace(at, means.size(), option);
        }
    }
    bool has_all = true;
    std::string spelled;
    for (std::string_view left = text; !left.empty();) {
        std::string_view rest = left;
        const bool opens = scan::take_prefix(rest, "the `");
        const std::string_view name = scan::take_while(
            rest, [opens](char c) { return opens && (scan::letter(c) || c == '_'); });
        if (opens && scan::take_prefix(rest, "` option")) {
            const auto found = spellings.find(name);
            has_all = has_all && found != spellings.end();
            spelled += found != spellings.end() ? std::string_view(found->second) : name;
            left = rest;
        } else {
            spelled += scan::take(left, 1);
        }
    }
    text = std::move(spelled);
    return has_all;
}

} // namespace

std::string worded(std::string_view message, const Spellings& spellings) {
    std::string text(scan::take(message, message.find("; ")));
    spell_options(text, spellings);
    while (scan::take_prefix(message, "; ")) {
        std::string_view clause = scan::take(message, message.find("; "));
        std::string_view joint = "; ";
        for (bool has_more = true; has_more; has_more = scan::take_prefix(clause, ", or ")) {
            std::string alternative(scan::take(clause, clause.find(", or ")));
            if (spell_options(alternative, spellings)) {
                text.append(std::exchange(joint, ", or ")).append(alternative);
            }
        }
    }
    return text;
}

void rethrow_worded(const Spellings& spellings) {
    try {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const MemoryError& error) {
        throw MemoryError(worded(error.what(), spellings));
    } catch (const Error& error) {
        throw Error(worded(error.what(), spellings));
    }
}

} // namespace vivace::detail
