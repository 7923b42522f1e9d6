#include "format/input.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

void Input::fail(std::string_view message) const {
    throw Error(fmt::format("{}: {}", name, message));
}

void Input::note(std::string_view message) const {
    if (options.on_note) {
        options.on_note(fmt::format("{}: {}", name, message));
    }
}

void Input::add(Loaded loaded) {
    bytes_picked +=
        static_cast<double>(sizeof loaded + PatternAccess::cells(loaded.pattern).bytes());
    if (!picked.empty()) {
        check_memory("holding every pattern", bytes_picked, options.memory, "pick one");
    }
    std::vector<Loaded> rest = std::exchange(loaded.rest, {});
    picked.push_back(std::move(loaded));
    for (Loaded& other : rest) {
        add(std::move(other));
    }
}

Loaded Input::finish(std::string_view noun, std::string_view which) {
    if (picked.empty()) {
        fail(fmt::format("there is no {} {} to pick; it holds {}", noun, first_pick(options),
                         count));
    }
    if (count > 1 && options.pick == 0) {
        note(fmt::format("took {} {}s; the `pick` option takes another",
                         which.empty() ? fmt::format("the first of {}", count) : std::string(which),
                         noun));
    }
    Loaded first = std::move(picked.front());
    if (count > picked.size()) {
        first.left_out.insert(first.left_out.begin(), "its other patterns");
    }
    first.count = std::max(count, picked.size());
    picked.erase(picked.begin());
    first.rest = std::move(picked);
    for (Loaded& other : first.rest) {
        std::ranges::move(other.left_out, std::back_inserter(first.left_out));
    }
    return first;
}

} // namespace vivace::detail
