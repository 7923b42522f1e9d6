/// What the user is working on: the running pattern, the way back to earlier generations, and the
/// undo history.
///
/// Life cannot run backwards, so the session keeps the pattern as it stood after each edit, and
/// reaches an earlier generation by running again from the last edit before it. All the steps
/// between two changes are one run, which is undone as a whole.
///
/// The memory is shared out at each change. The patterns kept get an eighth, or what the present
/// and one step of undo need. Of the rest, the engine gets two thirds, and a third is spare for
/// whatever passes: a still, a file, an analysis.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "job/playback.hpp"

namespace vivace::viewer {

using Kept = std::shared_ptr<const Pattern>;

/// A rule and a grid that the user has set, for patterns that name none.
struct Settings {
    Rule rule;
    Grid grid;
};

/// All that undo brings back.
struct Moment {
    std::string name;
    /// The start, then the pattern after each later edit, by rising generation.
    std::vector<Kept> edits;
    Kept present;
    /// Its rule is always the present one.
    std::optional<Settings> chosen{};
    /// When the cells were last edited. Later edits changed only the rule or the grid.
    Integer drawn_at{};
    /// Whether it is the user's work, and not one to be had again from a name, a seed or a link.
    bool is_own = false;
    /// Tells one opened pattern from another of the same name.
    std::uint64_t opening = 0;
    /// Is the same for moments that follow from the same edit.
    std::uint64_t edition = 0;
    /// By the generation from which each holds, so that the way back leads through the same cells.
    std::map<Integer, RandomUpdates> chances{};

    static Moment starting_with(Pattern pattern, std::string name,
                                std::optional<Settings> chosen = {});
    Moment at_last_edit() const;
    RandomUpdates random() const {
        return chances.empty() ? RandomUpdates() : chances.rbegin()->second;
    }
    /// The first edit that has all that was drawn.
    const Kept& last_drawn() const;
};

/// Whatever throws leaves it as it was, and so does a change that changes nothing. Use it from one
/// thread at a time.
class Session {
public:
    Session(Moment first, const UniverseOptions& options, detail::Playback::Driver driver);

    detail::Playback& playback() { return playback_; }
    /// As it was at the last change: its `present` does not follow a run.
    const Moment& moment() const { return moment_; }
    /// Has the present rule, grid and comments, if not the present cells.
    const Pattern& last_edit() const { return *moment_.edits.back(); }
    /// Leaves a step running.
    Kept present();
    /// Changes with the pattern and the history, but not in the course of a run.
    std::uint64_t revision() const { return revision_; }
    bool can_undo() const { return !undo_.empty(); }
    bool can_redo() const { return !redo_.empty(); }
    std::uint64_t spare_memory() const { return (memory_ - kept_memory_) / 3; }

    void open(Moment next);
    /// As `open`, but leaves nothing to undo.
    void restore(Moment next);
    void edit(const std::function<Pattern(const Pattern&)>& change);
    /// An edit of the rule or the grid, which then count as chosen.
    void choose(const std::function<Pattern(const Pattern&)>& change);

    /// An edit too. The chances hold from now on, until the pattern cannot take them.
    void set_chances(double synchrony, double noise);

    /// The next three start a step, and do not wait for it.
    void advance(const Integer& generations);
    void go_to(const Integer& generation);
    /// Stops at the start.
    void step_back(const Integer& generations);

    /// Returns to the last edit of the cells, or from there to the start. Keeps the rule and the
    /// grid, if the earlier cells fit them.
    void rewind();
    void undo() { travel(undo_, redo_); }
    void redo() { travel(redo_, undo_); }

    void show_trail(bool is_shown);

    /// All the edits that led to the present, which an export of it stands for.
    std::vector<Kept> edits_so_far() const;
    void mark_exported(const Kept& edit) { unexported_.erase(edit); }
    bool is_unexported(const Kept& edit) const { return unexported_.contains(edit); }
    /// For each pattern that has been open, the latest first: its last edit and its start, if they
    /// were edited and never exported. All else follows from those by running.
    std::vector<Kept> unexported_edits() const;

private:
    using Clock = std::chrono::steady_clock;

    /// Stops any step.
    Moment now();
    /// Likewise, but settles for the start of the run if there is no room for its end.
    Moment now_if_it_fits();
    Moment with_edit(const Moment& from, Pattern edit);
    std::optional<Moment> edited(const Moment& from,
                                 const std::function<Pattern(const Pattern&)>& change);
    /// Makes `next` the present, and files `previous` in `history`.
    void become(Moment next, std::optional<Moment> previous, std::deque<Moment>& history);
    void change_to(Moment next, Moment previous);
    /// Like `change_to`, for a pattern that does not follow from the present one.
    void leave_for(Moment next);
    void travel(std::deque<Moment>& from, std::deque<Moment>& to);
    void go_back(const Integer& generation, bool within_run);
    void begin_run();
    void leave_waypoint();
    void trim_history();
    void forget_oldest();

    std::uint64_t memory_;
    std::uint64_t kept_memory_;
    /// One serves the whole session, once there have been random updates.
    std::optional<std::uint64_t> seed_;
    Moment moment_;
    detail::Playback playback_;
    /// Whether the playback may have left `moment_.present` behind.
    bool is_running_ = false;
    /// Whether the latest step only runs again to where a step back leads.
    bool is_stepping_back_ = false;
    std::deque<Moment> undo_;
    std::deque<Moment> redo_;
    /// Of each pattern, the latest unexported edit that has left `undo_`, with its start.
    std::deque<Moment> forgotten_;
    /// Recent generations of the run, so that a step back has little to run again.
    std::deque<Kept> waypoints_;
    Clock::time_point next_waypoint_;
    std::uint64_t revision_ = 0;
    std::set<std::weak_ptr<const Pattern>, std::owner_less<>> unexported_;
};

} // namespace vivace::viewer
