#include "search/sat/solver.hpp"

#include <algorithm>
#include <new>

#include <cadical.hpp>
#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "core/work.hpp"

namespace vivace::detail::sat {
namespace {

// With its watch lists, and the copy that the solver makes while it collects garbage.
constexpr std::uint64_t bytes_per_clause = 200;
constexpr std::uint64_t bytes_per_learnt_clause = 500;

} // namespace

int check_job_size(std::string_view job, double cells, std::size_t clauses_per_cell, int solvers,
                   std::uint64_t memory) {
    // Beyond this the solver takes seconds to notice that it should stop.
    constexpr double most_cells = 50'000;
    constexpr double bytes_to_learn_in = 24 << 20;
    if (cells > most_cells) {
        throw Error(
            fmt::format("{} has {:.0f} unknown cells over all its generations, and a search "
                        "takes 50,000 at most; ask for fewer cells or generations",
                        job, cells));
    }
    const double bytes =
        (cells * static_cast<double>(clauses_per_cell * bytes_per_clause)) + bytes_to_learn_in;
    check_memory(fmt::format("{}, with {:.0f} unknown cells,", job, cells), bytes * solvers,
                 memory);
    return static_cast<int>(std::min(static_cast<double>(memory) / bytes, 1e9));
}

struct Solver::Backend final : CaDiCaL::Terminator {
    bool terminate() override { return is_stopping(); }

    /// A failed allocation leaves CaDiCaL unfit to be used, or even destroyed.
    template <class Call>
    auto guarded(const Call& call) {
        if (is_broken) {
            throw std::bad_alloc();
        }
        try {
            return call();
        } catch (const std::bad_alloc&) {
            is_broken = true;
            throw;
        }
    }

    CaDiCaL::Solver solver;
    bool is_broken = false;
};

Solver::Solver() : backend_(std::make_unique<Backend>()) {
    CaDiCaL::Solver& solver = backend_->solver;
    solver.set("quiet", 1);
    solver.set("factor", 0); // Newer versions would number variables of their own among ours.
    solver.connect_terminator(backend_.get());
    solver.add(always);
    solver.add(0);
}

Solver::~Solver() {
    if (backend_->is_broken) {
        [[maybe_unused]] const Backend* const leaked = backend_.release();
    }
}

void Solver::add(std::span<const Literal> clause) {
    if (std::ranges::find(clause, always) != clause.end()) {
        return;
    }
    backend_->guarded([&] {
        for (const Literal literal : clause) {
            if (literal != never) {
                backend_->solver.add(literal);
            }
        }
        backend_->solver.add(0);
    });
}

void Solver::prefer(Literal literal) {
    backend_->guarded([&] { backend_->solver.phase(literal); });
}

Answer Solver::solve(std::int64_t conflicts) {
    constexpr int satisfiable = 10;
    constexpr int unsatisfiable = 20;
    constexpr std::int64_t conflicts_between_checks = 1'000'000;
    CaDiCaL::Solver& solver = backend_->solver;
    if (solver.vars() < variables_) {
        // So that one in no clause has a value too. Versions 1 and 3 share no call just for this.
        backend_->guarded([&] {
            solver.freeze(variables_);
            solver.melt(variables_);
        });
    }
    for (; conflicts > 0; conflicts -= conflicts_between_checks) {
        check_limits();
        charge_.cover((solver.irredundant() * bytes_per_clause) +
                          (solver.redundant() * bytes_per_learnt_clause),
                      "the search");
        const int status = backend_->guarded([&] {
            solver.limit("conflicts",
                         static_cast<int>(std::min(conflicts, conflicts_between_checks)));
            return solver.solve();
        });
        if (status == satisfiable || status == unsatisfiable) {
            return status == satisfiable ? Answer::yes : Answer::no;
        }
    }
    return Answer::undecided;
}

bool Solver::value(Literal literal) const {
    // What `val` says of a negative literal differs between versions.
    return (backend_->solver.val(std::abs(literal)) > 0) == (literal > 0);
}

} // namespace vivace::detail::sat
