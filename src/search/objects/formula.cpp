#include "search/objects/formula.hpp"

#include <algorithm>

#include "core/work.hpp"

namespace vivace::detail::object_search {

using sat::Literal;

Formula::Formula(SymmetricBox box, const Wanted& wanted, const sat::StepClauses& clauses,
                 Share share)
    : box_(std::move(box)), wanted_(wanted), clauses_(clauses) {
    for (std::int64_t i = 0; i < box_.width * box_.height; ++i) {
        cells_.push_back({i % box_.width, i / box_.width});
    }
    make_variables();
    require_true_period();
    require_contact();
    if (wanted.max_population && *wanted.max_population < std::ssize(cells_)) {
        limit_population(*wanted.max_population);
    }
    restrict_to(share);
}

Literal Formula::at(std::int64_t generation, Point cell) const {
    const Box inside{0, 0, box_.width, box_.height};
    if (!inside.contains(cell)) {
        return sat::never;
    }
    if (generation == wanted_.period) {
        return at(0, {cell.x - wanted_.move.x, cell.y - wanted_.move.y});
    }
    return literals_[(((generation * box_.height) + cell.y) * box_.width) + cell.x];
}

void Formula::make_variables() {
    const Box inside{0, 0, box_.width, box_.height};
    literals_.resize(cells_.size() * wanted_.period);
    for (std::int64_t generation = 0; generation < wanted_.period; ++generation) {
        const auto slot = [&](Point cell) -> Literal& {
            return literals_[(((generation * box_.height) + cell.y) * box_.width) + cell.x];
        };
        for (const Point cell : cells_) {
            if (slot(cell) != 0) {
                continue;
            }
            const bool leaves = generation == 0 && !inside.contains(cell + wanted_.move);
            const Literal literal = leaves ? sat::never : solver_.fresh();
            for (std::vector<Point> images = {cell}; !images.empty();) {
                const Point image = images.back();
                images.pop_back();
                if (std::exchange(slot(image), literal) == 0) {
                    for (const Orientation generator : box_.generators) {
                        images.push_back(box_.image(image, generator));
                    }
                }
            }
        }
    }
}

void Formula::require_rule(std::int64_t generation, std::int64_t y) {
    for (std::int64_t x = -1; x <= box_.width; ++x) {
        sat::Neighbourhood around;
        for (int i = 0; i < 9; ++i) {
            around[i] = at(generation, {x + (i % 3) - 1, y + (i / 3) - 1});
        }
        clauses_.from(generation).require(solver_, around, at(generation + 1, {x, y}));
    }
}

void Formula::require_true_period() {
    const auto [dx, dy] = wanted_.move;
    for (std::int64_t factor = 2, rest = wanted_.period; rest > 1; ++factor) {
        const bool is_prime_factor = rest % factor == 0;
        while (rest % factor == 0) {
            rest /= factor;
        }
        const std::int64_t shorter = wanted_.period / factor;
        if (!is_prime_factor || dx % factor != 0 || dy % factor != 0 ||
            (wanted_.flashes && shorter % 2 != 0)) {
            continue;
        }
        std::vector<Literal> differences;
        for (const Point cell : cells_) {
            const Literal differs = differences.emplace_back(solver_.fresh());
            const Literal before = at(0, {cell.x - (dx / factor), cell.y - (dy / factor)});
            solver_.add({-differs, before, at(shorter, cell)});
            solver_.add({-differs, -before, -at(shorter, cell)});
        }
        solver_.add(differences);
    }
}

void Formula::require_contact() {
    // A symmetry keeps a pattern centred, except along its one mirror.
    const auto may_slide = [&](Point direction) {
        return std::ranges::all_of(box_.generators,
                                   [&](Orientation turn) { return turn(direction) == direction; });
    };
    for (const Point direction : {Point{1, 0}, Point{0, 1}}) {
        std::vector<Literal> candidates;
        for (std::int64_t generation = 0; generation <= wanted_.period; ++generation) {
            for (const Point cell : cells_) {
                if (!may_slide(direction) || (direction.x == 1 ? cell.x : cell.y) == 0) {
                    candidates.push_back(at(generation, cell));
                }
            }
        }
        solver_.add(candidates);
    }
}

void Formula::limit_population(std::int64_t most) {
    // A running count in unary: entry k is true if at least k of the cells so far are alive.
    std::vector<Literal> at_least(most + 1, sat::never);
    at_least[0] = sat::always;
    for (const Point cell : cells_) {
        const Literal alive = at(0, cell);
        solver_.add({-alive, -at_least[most]});
        for (std::int64_t count = most; count > 0; --count) {
            const Literal reached = solver_.fresh();
            solver_.add({-at_least[count], reached});
            solver_.add({-at_least[count - 1], -alive, reached});
            at_least[count] = reached;
        }
    }
}

void Formula::restrict_to(Share share) {
    for (int bit = 0; bit < share.bits; ++bit) {
        const Literal cell = at(0, {(box_.width / 2) - (bit % 3), (box_.height / 2) - (bit / 3)});
        solver_.add({((share.number >> bit) & 1U) != 0 ? cell : -cell});
    }
}

sat::Answer Formula::solve(std::int64_t conflicts) {
    const std::int64_t rows = box_.height + 2;
    for (; rows_written_ < wanted_.period * rows; ++rows_written_) {
        check_limits();
        require_rule(rows_written_ / rows, (rows_written_ % rows) - 1);
    }
    return solver_.solve(conflicts);
}

Shape Formula::take_solution() {
    Shape shape;
    std::vector<Literal> another;
    for (const Point cell : cells_) {
        const bool alive = solver_.value(at(0, cell));
        if (alive) {
            shape.emplace_back(cell.x, cell.y);
        }
        another.push_back(alive ? -at(0, cell) : at(0, cell));
    }
    solver_.add(another);
    return shape;
}

} // namespace vivace::detail::object_search
