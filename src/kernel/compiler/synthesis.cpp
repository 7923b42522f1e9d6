#include "kernel/compiler/synthesis.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <random>

#include "kernel/compiler/network.hpp"

namespace vivace::detail {
namespace {

/// Where a signal must be set, and where clear. Elsewhere it is free.
struct Task {
    Truth set;
    Truth clear;

    Truth cares() const { return set ^ clear; }
    Task within(const Truth& part) const { return {set & part, clear & part}; }
    static Task to_be(const Truth& wanted, const Truth& cares) {
        return {wanted & cares, ~wanted & cares};
    }
};

/// The bits that it takes to say which of so many cases are set.
float information_in(int set, int clear) {
    static const auto n_log_n = [] {
        std::array<float, neighbourhood_count + 1> table{};
        for (std::size_t n = 1; n < table.size(); ++n) {
            table[n] = static_cast<float>(n) * std::log2(static_cast<float>(n));
        }
        return table;
    }();
    return n_log_n[set + clear] - n_log_n[set] - n_log_n[clear];
}

class Synthesiser {
public:
    /// Starts from the best of several networks, of which every other one has the sum of nine.
    Synthesiser(const Transition& transition, int starts) {
        const Truth alive = Truth::where([&](unsigned cells) { return transition[cells]; });
        for (int start = 0; start < starts; ++start) {
            network_.nodes.resize(Network::given);
            if (start % 2 == 0) {
                network_.add_sum_of_nine();
            }
            usable_.resize(network_.size());
            std::iota(usable_.begin(), usable_.end(), 0);
            network_.result = *build({alive, ~alive}, 3 * neighbourhood_count);
            spare_.copy_used(network_);
            if (start == 0 || spare_.cost() < best_.cost()) {
                best_ = spare_;
            }
        }
        network_ = best_;
    }

    void rebuild_a_gate() {
        const int size = network_.size();
        if (size == Network::given) {
            return;
        }
        const int cost = network_.cost();
        const int gate = Network::given + below(size - Network::given);
        const Network::Node old = network_.nodes[gate];
        const Task task = Task::to_be(old.truth, find_where_it_matters(gate));
        if (below(5) != 0) { // Or the same gate would usually be found again.
            std::erase(usable_, (below(2) == 0 ? old.a : old.b).node);
        }
        std::ranges::shuffle(usable_, random_);
        if (const std::optional<Signal> anew = build(task, 1 + below(4))) {
            spare_.copy_used(network_, gate, *anew);
            const bool may_climb = cost < best_.cost() + 3 && below(10) == 0;
            if (spare_.cost() <= cost + (may_climb ? 1 : 0)) {
                std::swap(network_, spare_);
                if (network_.cost() < best_.cost()) {
                    best_ = network_;
                }
                return;
            }
        }
        network_.nodes.resize(size);
    }

    const Network& present() const { return network_; }
    const Network& best() const { return best_; }

private:
    int below(int limit) { return static_cast<int>((random_() >> 8U) % limit); }

    Signal add(Join join, Signal a, Signal b) {
        usable_.push_back(network_.size());
        return network_.add(join, a, b);
    }

    /// Also lists as usable the nodes that do not depend on `gate`.
    Truth find_where_it_matters(int gate) {
        spare_.nodes = network_.nodes;
        std::vector<char> depends(network_.size());
        usable_.clear();
        for (int index = 0; index < network_.size(); ++index) {
            auto& [truth, join, a, b] = spare_.nodes[index];
            if (index == gate || depends[a.node] != 0 || depends[b.node] != 0) {
                depends[index] = 1;
                truth = index == gate ? ~truth : spare_.truth(join, a, b);
            } else {
                usable_.push_back(index);
            }
        }
        return spare_.truth(network_.result) ^ network_.truth(network_.result);
    }

    /// Nothing if it would take more than `budget` new gates.
    std::optional<Signal> build(const Task& task, int budget) {
        std::optional<Signal> found = find_existing(task);
        if (!found && budget >= 1) {
            found = build_conjunction(task);
            found = found ? found : build_difference(task);
        }
        return found || budget < 2 ? found : build_by_splitting(task, budget);
    }

    /// Also lists the signals that are set wherever the task is set, and those wherever it is
    /// clear.
    std::optional<Signal> find_existing(const Task& task) {
        if (task.set.none() || task.clear.none()) {
            return Signal{Network::never, task.clear.none()};
        }
        covers_[0].clear();
        covers_[1].clear();
        for (const int node : usable_) {
            const auto [set, clear] = task.within(network_.nodes[node].truth);
            const bool no_set = set.none();
            const bool no_clear = clear.none();
            const bool is_even_on_set = no_set || set == task.set;
            const bool is_even_on_clear = no_clear || clear == task.clear;
            if (is_even_on_set != is_even_on_clear) {
                covers_[is_even_on_set ? 0 : 1].push_back(
                    {node, is_even_on_set ? no_set : no_clear});
            } else if (is_even_on_set && no_set != no_clear) {
                return Signal{node, no_set};
            }
        }
        return std::nullopt;
    }

    std::optional<Signal> build_conjunction(const Task& task) {
        for (const bool negated : {false, true}) {
            const std::vector<Signal>& covers = covers_[negated ? 1 : 0];
            for (std::size_t i = 1; i < covers.size(); ++i) {
                const Truth excess = network_.truth(covers[i]) & (negated ? task.set : task.clear);
                for (std::size_t j = 0; j < i; ++j) {
                    if ((excess & network_.truth(covers[j])).none()) {
                        return add(Join::both, covers[i], covers[j]).negated_if(negated);
                    }
                }
            }
        }
        return std::nullopt;
    }

    std::optional<Signal> build_difference(const Task& task) {
        const Truth cares = task.cares();
        const std::uint64_t same = task.set.digest();
        const std::uint64_t opposite = task.clear.digest();
        digests_.clear();
        for (const int node : usable_) {
            const std::uint64_t own = (network_.nodes[node].truth & cares).digest();
            for (std::size_t other = 0; other < digests_.size(); ++other) {
                if (digests_[other] == (own ^ same) || digests_[other] == (own ^ opposite)) {
                    const Truth differ =
                        network_.truth(Join::differ, {node}, {usable_[other]}) & cares;
                    if (differ == task.set || differ == task.clear) {
                        return add(Join::differ, {node}, {usable_[other]})
                            .negated_if(differ == task.clear);
                    }
                }
            }
            digests_.push_back(own);
        }
        return std::nullopt;
    }

    /// Solves the task outside a splitting signal, and then mends that solution inside it.
    std::optional<Signal> build_by_splitting(const Task& task, int budget) {
        const int end = network_.size() + budget;
        const std::optional<Signal> split = best_split(task);
        if (!split) {
            return std::nullopt;
        }
        const Truth inside = network_.truth(*split);
        const Task outer = task.within(~inside);
        if (outer.set.none() || outer.clear.none()) {
            const bool negated = outer.clear.none();
            const std::optional<Signal> rest = build(task.within(inside), budget - 1);
            return rest ? add(Join::both, *split, rest->negated_if(negated)).negated_if(negated)
                        : rest;
        }
        const std::optional<Signal> outside = build(outer, budget - 2);
        if (!outside) {
            return std::nullopt;
        }
        const std::optional<Signal> mending =
            build(Task::to_be(network_.truth(*outside) ^ task.set, task.cares() & inside),
                  end - 2 - network_.size());
        return mending ? add(Join::differ, *outside, add(Join::both, *split, *mending)) : mending;
    }

    /// The signal that leaves the least information on its two sides. The simpler side is outside.
    std::optional<Signal> best_split(const Task& task) {
        constexpr float bits_per_gate = 4;
        const int all_set = task.set.count();
        const int all_clear = task.clear.count();
        std::optional<Signal> best;
        float least = std::numeric_limits<float>::max();
        for (const int node : usable_) {
            const int set = (network_.nodes[node].truth & task.set).count();
            const int clear = (network_.nodes[node].truth & task.clear).count();
            const float inside = information_in(set, clear);
            const float outside = information_in(all_set - set, all_clear - clear);
            const float chance = static_cast<float>(below(32)) / 16;
            const float left =
                inside + outside + (inside * outside > 0 ? bits_per_gate : 0) + chance;
            if (left < least && set + clear != 0 && set + clear != all_set + all_clear) {
                least = left;
                best = {node, inside < outside};
            }
        }
        return best;
    }

    Network network_;
    Network spare_ = network_;
    Network best_ = network_;
    std::vector<int> usable_;
    std::array<std::vector<Signal>, 2> covers_;
    std::vector<std::uint64_t> digests_;
    std::minstd_rand random_;
};

} // namespace

GateList synthesise(const Transition& transition, int rounds, bool three_inputs) {
    constexpr int parts = 5;
    Synthesiser synthesiser(transition, 2 + (rounds / 100));
    // Networks of one size differ in how well their gates merge, so several are tried.
    std::vector<GateList> merged;
    for (int part = 0; part < parts; ++part) {
        for (int round = 0; round < rounds / parts; ++round) {
            synthesiser.rebuild_a_gate();
        }
        if (three_inputs) {
            merged.push_back(with_three_inputs(synthesiser.present().to_gate_list()));
        }
    }
    return three_inputs ? std::ranges::min(merged, {},
                                           [](const GateList& list) { return list.gates.size(); })
                        : synthesiser.best().to_gate_list();
}

} // namespace vivace::detail
