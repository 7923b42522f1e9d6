#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

#include <vivace/standard.hpp>

namespace vivace {

/// A two-state rule over the 3 x 3 neighbourhood.
class Rule {
public:
    /// Conway's Life, B3/S23.
    Rule();
    /// Reads a rule such as `B36/S23`, `HighLife`, `B2-a/S12` or `MAP...`, with no grid suffix.
    /// Throws `Error` on anything else.
    Rule(std::string_view text);
    Rule(const char* text) : Rule(std::string_view(text)) {}
    Rule(const std::string& text) : Rule(std::string_view(text)) {}

    /// The canonical spelling.
    std::string to_string() const;

    /// The true next state of a cell. The nine bits of `neighbourhood`, from the highest, are
    /// NW N NE W centre E SW S SE.
    bool next(unsigned neighbourhood) const { return table_[neighbourhood % table_.size()]; }
    /// Whether empty space comes alive.
    bool has_b0() const { return table_[0]; }

    friend bool operator==(const Rule& a, const Rule& b) { return a.table_ == b.table_; }

private:
    enum class Neighbours : std::uint8_t { moore, von_neumann, hexagonal };

    std::bitset<512> table_;
    Neighbours neighbours_ = Neighbours::moore; // Affects the spelling only.
};

} // namespace vivace
