/// Running Life backward, and searching for objects. Both take Life-like rules, run
/// every answer on the engine before giving it, and on one thread always give the same answer.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <vivace/pattern.hpp>
#include <vivace/progress.hpp>

namespace vivace {

struct ParentOptions {
    std::int64_t generations = 1;
    /// Where the grid is unbounded, how far beyond the pattern's bounds the parent may reach.
    /// By default the margin widens by itself.
    std::optional<std::int64_t> margin{};
    /// Asks only for the cells in the pattern's bounds (or on its board), and leaves all around
    /// them free. If there is then no parent, the pattern is a Garden of Eden wherever it stands.
    bool orphan = false;
    /// In seconds. 0 means none.
    double time_limit = 0;
    /// 0 means the cores that this process may use.
    int threads = 0;
    /// In bytes. 0 means most of the memory that this process may use.
    std::uint64_t memory = 0;
    /// Gets the seconds that have passed, of the time limit. Returning false throws `Cancelled`.
    ProgressCallback progress{};
};

struct Parent {
    enum class Outcome : std::uint8_t { found, none_within_margin, none, out_of_time };

    Outcome outcome = Outcome::none;
    /// The parent; or on a board, when time ran out, the nearest miss.
    std::optional<Pattern> pattern{};
    /// In how many cells the nearest miss ends up wrong.
    std::int64_t wrong_cells = 0;
    /// The last margin that was tried.
    std::int64_t margin = 0;
};

/// A pattern that becomes `pattern` in so many generations, with nothing left over.
Parent find_parent(const Pattern& pattern, const ParentOptions& options = {});

struct SearchOptions {
    std::int64_t period = 1;
    /// How far it moves rightward and downward in a period.
    std::int64_t dx = 0;
    std::int64_t dy = 0;
    /// The least symmetry that it has: `C1`, `C2`, `C4`, `D2`, `D4` or `D8`, or one of Catagolue's
    /// names such as `D2_+1`, which also says where the centre lies.
    std::string symmetry = "C1";
    /// In the phase in which it is given.
    std::optional<std::int64_t> max_population{};
    Rule rule{};
    /// These are as in `ParentOptions`. The time counts over all calls of `next`.
    double time_limit = 0;
    int threads = 0;
    std::uint64_t memory = 0;
};

/// The single objects of exactly some period whose every generation, from the first to its return,
/// fits a box. Each is given once, whatever its place, orientation and phase.
class Search {
public:
    /// Throws `Error` at once on a job that is too large.
    Search(std::int64_t width, std::int64_t height, const SearchOptions& options = {});
    Search(Search&& other) noexcept;
    Search& operator=(Search&& other) noexcept;
    ~Search();

    /// Nothing when there is no more, or no more time. If `progress` cancels, it throws
    /// `Cancelled`, and can be called again.
    std::optional<Pattern> next(const ProgressCallback& progress = {});
    bool is_out_of_time() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace vivace
