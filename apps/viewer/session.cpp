#include "viewer/session.hpp"

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/machine.hpp"
#include "job/options/values.hpp"
#include "pattern/cells.hpp"

namespace vivace::viewer {
namespace {

constexpr std::size_t longest_history = 200;

} // namespace

Session::Session(Document document, const UniverseOptions& options)
    : past_{std::move(document.name), document.pattern, document.pattern},
      playback_(std::move(document.pattern), options),
      history_bytes_(detail::resolve_memory(options.memory) / 8) {}

void Session::open(Document document) {
    change_to({{std::move(document.name), document.pattern, document.pattern}, document.pattern});
}

void Session::edit(const std::function<Pattern(Pattern)>& change) {
    const Pattern edited = change(now().present);
    const bool at_start = edited.generation() == past_.start.generation();
    change_to({{past_.name, at_start ? edited : past_.start, edited}, edited});
}

void Session::go_to(const Integer& generation) {
    if (generation < past_.start.generation()) {
        throw Error(fmt::format("this pattern starts at generation {}; there is nothing before it",
                                detail::abbreviated(past_.start.generation())));
    }
    playback_.cancel();
    if (generation < playback_.status().generation) {
        const Pattern& from =
            generation >= past_.last_edit.generation() ? past_.last_edit : past_.start;
        change_to({{past_.name, past_.start, from}, from});
    }
    if (const Integer left = generation - playback_.status().generation; left > 0) {
        playback_.start(left);
    }
}

void Session::reset() {
    change_to({{past_.name, past_.start, past_.start}, past_.start});
}

Session::Moment Session::now() {
    playback_.cancel();
    return {past_, playback_.snapshot()};
}

void Session::become(Moment next, std::deque<Moment>& history) {
    Moment previous = now();
    playback_.load(std::move(next.present));
    past_ = std::move(next.past);
    ++revision_;

    history.push_back(std::move(previous));
    std::uint64_t bytes = 0;
    for (const Moment& moment : history) {
        bytes += detail::PatternAccess::cells(moment.present).bytes();
    }
    while (history.size() > longest_history || (history.size() > 1 && bytes > history_bytes_)) {
        bytes -= std::min(bytes, detail::PatternAccess::cells(history.front().present).bytes());
        history.pop_front();
    }
}

void Session::change_to(Moment next) {
    become(std::move(next), undo_);
    redo_.clear();
}

void Session::travel(std::deque<Moment>& from, std::deque<Moment>& to) {
    if (!from.empty()) {
        become(from.back(), to);
        from.pop_back();
    }
}

} // namespace vivace::viewer
