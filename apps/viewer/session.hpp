#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>

#include "job/playback.hpp"

namespace vivace::viewer {

struct Document {
    Pattern pattern;
    std::string name;
};

/// What the user is working on: the running pattern, the way back to earlier generations, and the
/// undo history. It lives in the server, so that the page can be reloaded. Whatever throws leaves
/// it as it was. Use it from one thread at a time.
class Session {
public:
    Session(Document document, const UniverseOptions& options);

    detail::Playback& playback() { return playback_; }
    const std::string& name() const { return past_.name; }
    /// Has the present rule, grid and comments, if not the present cells.
    const Pattern& last_edit() const { return past_.last_edit; }
    /// Changes whenever the pattern does, other than by advancing.
    std::uint64_t revision() const { return revision_; }
    bool can_undo() const { return !undo_.empty(); }
    bool can_redo() const { return !redo_.empty(); }

    void open(Document document);
    void edit(const std::function<Pattern(Pattern)>& change);
    /// Starts a step, from an earlier state if `generation` has gone by.
    void go_to(const Integer& generation);
    void reset();
    void undo() { travel(undo_, redo_); }
    void redo() { travel(redo_, undo_); }

private:
    /// Life cannot run backwards, so earlier generations are reached from these.
    struct Past {
        std::string name;
        Pattern start;
        Pattern last_edit;
    };

    struct Moment {
        Past past;
        Pattern present;
    };

    Moment now();
    /// Makes `next` the present, and files the present in `history`.
    void become(Moment next, std::deque<Moment>& history);
    void change_to(Moment next);
    void travel(std::deque<Moment>& from, std::deque<Moment>& to);

    Past past_;
    detail::Playback playback_;
    std::uint64_t history_bytes_;
    std::deque<Moment> undo_;
    std::deque<Moment> redo_;
    std::uint64_t revision_ = 0;
};

} // namespace vivace::viewer
