#include "core/rule/tree/table.hpp"

#include <algorithm>

namespace vivace::detail {
namespace {

class LineMatch {
public:
    LineMatch(const TableRule& table, const TableRule::Line& line, const TableCells& cells)
        : table_(table), line_(line), cells_(cells), inputs_(std::ssize(table.inputs)) {}

    std::optional<int> result() const {
        Entries entries{};
        std::ranges::copy(line_.entries, entries.begin());
        return bind(entries, 0);
    }

private:
    using Entries = std::array<std::uint32_t, 10>;
    /// For each input, the entry that has taken it, or 0.
    using Takers = std::array<int, 9>;

    /// The first `done` of the bound variables have given way to their values in `entries`.
    std::optional<int> bind(const Entries& entries, std::size_t done) const {
        if (!fits(entries)) {
            return std::nullopt;
        }
        if (done == line_.bound.size()) {
            return table_.variables[entries[inputs_]].values.front();
        }
        StateSet present;
        std::for_each_n(cells_.begin(), inputs_, [&](std::uint8_t cell) { present[cell] = true; });
        for (const std::uint32_t value : table_.variables[line_.bound[done]].values) {
            if (present[value]) {
                Entries narrowed = entries;
                std::ranges::replace(narrowed, line_.bound[done], value);
                if (const auto state = bind(narrowed, done + 1)) {
                    return state;
                }
            }
        }
        return std::nullopt;
    }

    bool accepts(std::uint32_t variable, int input) const {
        return table_.variables[variable].set[cells_[input]];
    }

    bool fits(const Entries& entries) const {
        if (table_.any_order) {
            Takers takers{};
            bool fit = accepts(entries[0], 0);
            for (int entry = 1; fit && entry < inputs_; ++entry) {
                unsigned tried = 0;
                fit = seat(entries, entry, takers, tried);
            }
            return fit;
        }
        return std::ranges::any_of(table_.images, [&](const std::vector<int>& image) {
            int input = 0;
            while (input < inputs_ && accepts(entries[image[input]], input)) {
                ++input;
            }
            return input == inputs_;
        });
    }

    /// Finds `entry` a neighbour, moving others on where it must: a bipartite matching.
    bool seat(const Entries& entries, int entry, Takers& takers, unsigned& tried) const {
        for (int input = 1; input < inputs_; ++input) {
            if ((tried & (1U << input)) == 0 && accepts(entries[entry], input)) {
                tried |= 1U << input;
                if (takers[input] == 0 || seat(entries, takers[input], takers, tried)) {
                    takers[input] = entry;
                    return true;
                }
            }
        }
        return false;
    }

    const TableRule& table_;
    const TableRule::Line& line_;
    const TableCells& cells_;
    std::ptrdiff_t inputs_;
};

} // namespace

std::optional<int> match_line(const TableRule& table, const TableRule::Line& line,
                              const TableCells& cells) {
    return LineMatch(table, line, cells).result();
}

int next_by_table(const TableRule& table, const TableCells& cells) {
    for (const TableRule::Line& line : table.lines) {
        if (const auto state = match_line(table, line, cells)) {
            return *state;
        }
    }
    return cells[0];
}

} // namespace vivace::detail
