#include "support/state_rules.hpp"

#include <fmt/core.h>

#include "core/rule/range/range.hpp"

namespace vivace::test {
namespace {

template <class Choices>
auto one_among(Random& random, const Choices& choices) {
    return choices[random() % std::size(choices)];
}

std::string random_hex(Random& random, int digits) {
    std::string text;
    for (int i = 0; i < digits; ++i) {
        text += one_among(random, std::string_view("0123456789ABCDEF"));
    }
    return text;
}

std::string random_range_neighbourhood(Random& random, int range, int states) {
    std::string code(1, one_among(random, std::string_view("MMMNC2BD3+X*#HALG@W")));
    if (code == "@") {
        code += random_hex(random, range * (range + 1)) + (random() % 3 == 0 ? "L" : "");
    } else if (code == "W") {
        const int side = (2 * range) + 1;
        code += random_hex(random, side * side * static_cast<int>(between(random, 1, 2)));
        code += random() % 2 == 0 ? ",03" + random_hex(random, states - 2) : "";
    }
    return code;
}

} // namespace

Rule random_generations_rule(Random& random) {
    const std::int64_t states = random() % 4 == 0 ? between(random, 9, 256) : between(random, 3, 8);
    return fmt::format("{}/{}", random_rule(random, false).to_string(), states);
}

Rule random_marked_rule(Random& random, const std::string& ending) {
    const char* const narrow[] = {"B2/S34H", "B13/S02V"};
    return (random() % 3 == 0 ? one_among(random, narrow)
                              : random_rule(random, false).to_string()) +
           ending;
}

std::string random_table_text(Random& random, bool may_fill) {
    struct Kind {
        const char* name;
        int neighbours;
        std::vector<const char*> symmetries;
    };
    const Kind kinds[] = {
        {"vonNeumann", 4, {"none", "permute", "rotate4", "rotate4reflect", "reflect_horizontal"}},
        {"Moore", 8, {"none", "permute", "rotate4reflect", "rotate8", "rotate8reflect"}},
        {"hexagonal", 6, {"permute", "rotate2", "rotate3", "rotate6", "rotate6reflect"}},
        {"oneDimensional", 2, {"none", "reflect"}}};
    const Kind kind = one_among(random, kinds);
    const std::int64_t states = between(random, 2, kind.neighbours > 4 ? 5 : 20);
    std::string text =
        fmt::format("@RULE Random\n@TABLE\nn_states:{}\nneighborhood:{}\nsymmetries:{}\n", states,
                    kind.name, one_among(random, kind.symmetries));
    text += "var any0={0";
    for (int state = 1; state < states; ++state) {
        text += fmt::format(",{}", state);
    }
    text += fmt::format("}}\nvar a={{{},1}}\nvar b={{0,{}}}\n", states - 1,
                        between(random, 1, states - 1));
    for (int place = 1; place <= kind.neighbours; ++place) {
        text += fmt::format("var any{}={{any0}}\n", place);
    }
    for (int place = 0; place <= kind.neighbours + 1; ++place) {
        text += place > kind.neighbours ? (may_fill ? "1\n" : "0\n") : "0,";
    }
    for (int line = 0; line < 8; ++line) {
        std::string result = std::to_string(between(random, 0, states - 1));
        for (int place = 0; place <= kind.neighbours; ++place) {
            const std::string few[] = {"a", "b", std::to_string(between(random, 0, states - 1))};
            const bool is_free = between(random, 0, kind.neighbours) > 1;
            const std::string entry =
                is_free ? fmt::format("any{}", place) : one_among(random, few);
            result = entry == "a" ? entry : result;
            text += entry + ",";
        }
        text += result + "\n";
    }
    return text;
}

Rule random_range_rule(Random& random, int longest_range) {
    const auto range = static_cast<int>(between(random, 1, longest_range));
    const auto states = static_cast<int>(random() % 2 == 0 ? 2 : between(random, 3, 6));
    const std::string code = random_range_neighbourhood(random, range, states);
    std::int64_t total = 0;
    for (const int weight : detail::read_range_neighbourhood(code, range, states, false).weights) {
        total += std::max(weight, 0);
    }
    const auto some_counts = [&](std::int64_t lowest) {
        std::string counts;
        for (int i = 0; i < 4 && total > 0; ++i) {
            const std::int64_t low = between(random, lowest, std::max(total / 2, lowest));
            counts +=
                fmt::format("{}{}-{}", i == 0 ? "" : ",", low, std::min(low + (total / 12), total));
        }
        return counts;
    };
    const std::string births = some_counts(1);
    const bool b0 = states == 2 && total > 0 && random() % 4 == 0;
    return fmt::format("R{},C{},S{},B{}{},N{}", range, states, some_counts(0), births,
                       b0 ? ",0" : "", code);
}

Matrix random_states(Random& random, std::int64_t width, std::int64_t height, int states,
                     double density) {
    Matrix matrix = random_matrix(random, width, height, density);
    for (auto& row : matrix) {
        for (int& cell : row) {
            cell *= static_cast<int>(random() % 2 == 0 ? 1 : between(random, 1, states - 1));
        }
    }
    return matrix;
}

Pattern pattern_of_states(const Matrix& matrix, const Rule& rule, const Grid& grid) {
    Pattern pattern(matrix, rule);
    pattern.set_grid(grid);
    return pattern;
}

} // namespace vivace::test
