#include "analysis/identify/identity_text.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/text/commas.hpp"

namespace vivace {
namespace {

using detail::with_commas;

/// Not so for `canoe on ship` or `bookends`.
bool takes_plain_plural(std::string_view name) {
    constexpr std::array endings = {"s", "x", "y", "z", "f", "ch", "sh"};
    constexpr std::array joints = {" with ", " on ",      " and ",    " at ", " in ",
                                   " for ",  " siamese ", " bridge ", " tie "};
    return !name.empty() && name.back() >= 'a' &&
           std::ranges::none_of(endings, [&](const char* end) { return name.ends_with(end); }) &&
           std::ranges::none_of(joints, [&](const char* joint) {
               return name.find(joint) != std::string_view::npos;
           });
}

/// `a boat`, `4 beehives`, `2 x xs9_178ko`.
std::string counted(const ObjectCount& object) {
    const std::string& name = object.name;
    if (object.count == 1) {
        const bool has_vowel = name.find_first_of("aeiouAEIO") == 0 && !name.starts_with("uni") &&
                               !name.starts_with("Eu");
        return name.empty() ? object.apgcode : (has_vowel ? "an " : "a ") + name;
    }
    const std::string count = with_commas(object.count) + ' ';
    if (name == "loaf") {
        return count + "loaves";
    }
    return takes_plain_plural(name) ? count + name + 's'
                                    : count + "x " + (name.empty() ? object.apgcode : name);
}

std::string describe_periodic(const Identity& identity) {
    std::string text = identity.name.empty() ? "" : identity.name + ", ";
    text += identity.speed.empty() ? "" : identity.speed + ' ';
    text += to_string(identity.kind);
    const bool is_still = identity.kind == Identity::Kind::still_life;
    if (identity.period && !is_still) {
        text += ", period " + with_commas(*identity.period);
    }
    if (identity.dx && identity.dy) {
        text += ", moves (" + identity.dx->to_string() + ',' + identity.dy->to_string() + ')';
    }
    if (identity.min_population && identity.max_population) {
        text += ", population " + with_commas(*identity.min_population);
        if (identity.max_population != identity.min_population) {
            text += " to " + with_commas(*identity.max_population);
        }
    }
    if (identity.heat && !is_still) {
        text += fmt::format(", heat {:.1f}", *identity.heat);
    }
    return identity.apgcode.empty() ? text : text + ", " + identity.apgcode;
}

} // namespace

std::string detail::objects_in_words(const std::vector<ObjectCount>& objects) {
    std::string text;
    for (std::size_t i = 0; i < objects.size(); ++i) {
        text += i == 0 ? "" : i + 1 == objects.size() ? " and " : ", ";
        text += counted(objects[i]);
    }
    return text;
}

std::string_view to_string(Identity::Kind kind) {
    constexpr std::array<std::string_view, 9> names = {"empty",     "still life", "oscillator",
                                                       "spaceship", "dies",       "settles",
                                                       "grows",     "explodes",   "unknown"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string to_string(const Identity& identity) {
    const std::string when = with_commas(identity.settles_at.value_or(0));
    switch (identity.kind) {
    case Identity::Kind::empty:
        return "empty";
    case Identity::Kind::dies:
        return "dies at generation " + when;
    case Identity::Kind::settles:
        return fmt::format(
            "settles at generation {}{}, with period {}", when,
            identity.objects.empty() ? "" : " into " + detail::objects_in_words(identity.objects),
            with_commas(identity.period.value_or(1)));
    case Identity::Kind::grows:
        return fmt::format("grows{}: {}", identity.speed.empty() ? "" : " at " + identity.speed,
                           identity.evidence);
    case Identity::Kind::explodes:
        return "explodes: " + identity.evidence;
    case Identity::Kind::unknown:
        return identity.evidence.empty() ? "unknown" : "unknown: " + identity.evidence;
    default:
        return describe_periodic(identity);
    }
}

} // namespace vivace
