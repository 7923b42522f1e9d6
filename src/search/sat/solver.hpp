/// A SAT solver. Behind it is CaDiCaL, which no other file names.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <span>
#include <string_view>

#include "core/system/memory.hpp"

namespace vivace::detail::sat {

/// A variable's number, or its negative for its negation.
using Literal = int;
constexpr Literal always = 1;
constexpr Literal never = -1;

enum class Answer : std::uint8_t { yes, no, undecided };

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

/// Throws `Error`, naming `job` and its size, unless `solvers` can each be given `cells` (counted
/// over all generations) with so many clauses for each. Returns how many the memory holds.
int check_job_size(std::string_view job, double cells, std::size_t clauses_per_cell, int solvers,
                   std::uint64_t memory);

/// The same calls give the same answers. What it learns is charged to the current `Work`.
class Solver {
public:
    Solver();
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;
    ~Solver();

    Literal fresh() { return ++variables_; }
    /// At least one of them is true. `always` and `never` may be among them.
    void add(std::span<const Literal> clause);
    void add(std::initializer_list<Literal> clause) { add({clause.begin(), clause.size()}); }
    /// The solver tries `literal` first whenever it has the choice.
    void prefer(Literal literal);

    /// Looks for a solution through so many dead ends at most. A later call goes on from there,
    /// also after the current `Work` has stopped this one.
    Answer solve(std::int64_t conflicts = unlimited);
    /// After `yes`.
    bool value(Literal literal) const;

private:
    struct Backend;
    std::unique_ptr<Backend> backend_;
    Charge charge_;
    Literal variables_ = always;
};

} // namespace vivace::detail::sat
