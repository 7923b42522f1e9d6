/// A rule file's @TABLE: three settings, and then variables and transitions.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "core/rule/notation.hpp"
#include "core/rule/tree/builder.hpp"
#include "core/rule/tree/matcher.hpp"
#include "core/rule/tree/rule_file.hpp"
#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

/// An image of the neighbours: for each place, which of them goes there.
using NeighbourOrder = std::vector<int>;

class TableReader {
public:
    explicit TableReader(SectionLines lines) : lines_(lines) {}

    TreeRule read() && {
        while (const auto line = lines_.next()) {
            if (const std::size_t colon = line->find(':'); colon != scan::npos) {
                read_setting(scan::trim(line->substr(0, colon)),
                             scan::trim(line->substr(colon + 1)));
                continue;
            }
            start();
            if (scan::first_word(*line) == "var") {
                read_variable(split_rule_line(*line, "={,}"));
            } else {
                read_transition(split_rule_line(*line, ","));
            }
        }
        start();
        return std::move(*matcher_).build(inputs_);
    }

private:
    struct Variable {
        std::vector<int> values;
        TableMatcher::SetId set = 0;
    };

    void read_setting(std::string_view key, std::string_view value) {
        if (key == "symmetries" && !inputs_.empty()) {
            if (!matcher_) {
                read_symmetries(value);
            }
        } else if (matcher_) {
            lines_.fail("settings come before the variables and transitions; move this line up");
        } else if (key == "n_states") {
            states_ = lines_.number(value, 2, most_states, key);
        } else if (key == "neighborhood") {
            read_neighbourhood(value);
        } else {
            lines_.fail(key == "symmetries"
                            ? "symmetries come after the neighborhood; move this line down"
                            : fmt::format("{} is not n_states, neighborhood or symmetries",
                                          quoted_excerpt(key)));
        }
    }

    void read_neighbourhood(std::string_view name) {
        symmetry_names_ = {"none", "permute"};
        images_.clear();
        const auto allow = [&](std::initializer_list<std::string_view> names) {
            symmetry_names_.insert(symmetry_names_.end(), names);
        };
        if (name == "vonNeumann" || name == "Moore") {
            inputs_ = clockwise_inputs(name == "Moore" ? compass::moore : compass::von_neumann);
            allow({"reflect_horizontal", "rotate4", "rotate4reflect"});
            if (name == "Moore") {
                allow({"rotate8", "rotate8reflect"});
            }
        } else if (name == "hexagonal") {
            inputs_ = clockwise_inputs(compass::hexagonal);
            allow({"rotate2", "rotate3", "rotate6", "rotate6reflect"});
        } else if (name == "oneDimensional") {
            inputs_ = {{0, 0}, {-1, 0}, {1, 0}};
            allow({"reflect"});
        } else {
            lines_.fail(fmt::format("the neighborhood {} is not vonNeumann, Moore, hexagonal or "
                                    "oneDimensional; Golly's RuleTableToTree converts the others",
                                    quoted_excerpt(name)));
        }
    }

    void read_symmetries(std::string_view name) {
        if (std::ranges::count(symmetry_names_, name) == 0) {
            lines_.fail(fmt::format("in this neighborhood the symmetries are {}, not {}",
                                    list_in_words(symmetry_names_), quoted_excerpt(name)));
        }
        any_order_ = name == "permute";
        const int count = static_cast<int>(inputs_.size()) - 1;
        const int turns = name.starts_with("rotate") ? name[6] - '0' : 1;
        const int mirror_axis = name == "reflect" ? 1 : count;
        images_.clear();
        for (int image = 0; image < (scan::mentions(name, "reflect") ? 2 : 1) * turns; ++image) {
            NeighbourOrder& order = images_.emplace_back();
            for (int place = 0; place < count; ++place) {
                const int mirrored = image < turns ? place : mirror_axis - place;
                order.push_back((mirrored + (image * count / turns)) % count);
            }
        }
    }

    void start() {
        if (matcher_) {
            return;
        }
        if (states_ == 0 || images_.empty()) {
            lines_.fail(fmt::format("the table needs a line '{}:' above this one",
                                    states_ == 0      ? "n_states"
                                    : inputs_.empty() ? "neighborhood"
                                                      : "symmetries"));
        }
        // As in Golly, the last symmetries hold for the whole table.
        const SectionLines here = lines_;
        while (auto line = lines_.next()) {
            if (scan::trim(scan::take(*line, line->find(':'))) == "symmetries" && !line->empty()) {
                read_symmetries(scan::trim(line->substr(1)));
            }
        }
        lines_ = here;
        matcher_.emplace(states_);
        for (int state = 0; state < states_; ++state) {
            constants_.push_back({{state}, matcher_->set_id(StateSet().set(state))});
        }
    }

    const Variable& look_up(std::string_view word) const {
        if (const auto found = variables_.find(word); found != variables_.end()) {
            return found->second;
        }
        if (!scan::whole_number(word)) {
            lines_.fail(fmt::format("{} is not a state or a variable; define it above with var",
                                    quoted_excerpt(word)));
        }
        return constants_[lines_.number(word, 0, states_ - 1, "a state")];
    }

    void read_variable(const std::vector<std::string_view>& words) {
        if (words.size() < 3) {
            lines_.fail("a variable needs a name and values; write it like var a={0,1,2}");
        }
        Variable variable;
        StateSet set;
        for (std::size_t i = 2; i < words.size(); ++i) {
            for (const int value : look_up(words[i]).values) {
                if (!set[value]) {
                    set.set(value);
                    variable.values.push_back(value);
                }
            }
        }
        variable.set = matcher_->set_id(set);
        variables_[words[1]] = std::move(variable);
    }

    void read_transition(std::vector<std::string_view> words) {
        const std::size_t size = inputs_.size() + 1;
        if (states_ <= 10 && words.size() == 1 && scan::all_digits(words[0])) {
            std::string_view digits = words[0];
            for (words.clear(); !digits.empty();) {
                words.push_back(scan::take(digits, 1));
            }
        }
        if (words.size() < size) {
            lines_.fail(fmt::format("a transition takes the cell, {} neighbours and the new state, "
                                    "but this has {} entries",
                                    size - 2, words.size()));
        }
        words.resize(size);

        // A name that is used twice has one value at a time: this one of its list.
        std::map<std::string_view, std::size_t> bound;
        for (const std::string_view word : words) {
            if (look_up(word).values.size() > 1 && std::ranges::count(words, word) > 1) {
                bound[word] = 0;
            }
        }
        if (look_up(words.back()).values.size() > 1 && !bound.contains(words.back())) {
            lines_.fail(
                fmt::format("the new state {} has several values; use it among the inputs too",
                            quoted_excerpt(words.back())));
        }
        check_expansion(bound);
        for (bool more = true; more;) {
            add_images(words, bound);
            more = false;
            for (auto name = bound.begin(); !more && name != bound.end(); ++name) {
                name->second = (name->second + 1) % look_up(name->first).values.size();
                more = name->second != 0;
            }
        }
    }

    void check_expansion(const std::map<std::string_view, std::size_t>& bound) const {
        constexpr double most_cases = 1e6;
        double cases = 1;
        for (const auto& [name, place] : bound) {
            cases *= static_cast<double>(look_up(name).values.size());
        }
        if (cases > most_cases) {
            lines_.fail(
                fmt::format("the variables used twice here make {:.0f} cases, and the limit "
                            "is a million; give those that may differ their own names",
                            cases));
        }
    }

    void add_images(const std::vector<std::string_view>& words,
                    const std::map<std::string_view, std::size_t>& bound) {
        std::vector<const Variable*> entries;
        for (const std::string_view word : words) {
            const Variable& variable = look_up(word);
            const auto choice = bound.find(word);
            entries.push_back(choice == bound.end() ? &variable
                                                    : &constants_[variable.values[choice->second]]);
        }
        for (const NeighbourOrder& order : images_) {
            std::vector<TableMatcher::SetId> neighbours;
            for (const int neighbour : order) {
                neighbours.push_back(entries[1 + neighbour]->set);
            }
            matcher_->add(entries.front()->set, std::move(neighbours), any_order_,
                          entries.back()->values.front());
        }
    }

    SectionLines lines_;
    int states_ = 0;
    std::vector<CellOffset> inputs_;
    std::vector<std::string_view> symmetry_names_;
    std::vector<NeighbourOrder> images_;
    bool any_order_ = false;
    std::optional<TableMatcher> matcher_;
    std::vector<Variable> constants_;
    std::map<std::string_view, Variable> variables_;
};

} // namespace

TreeRule read_table_section(SectionLines lines) {
    return TableReader(lines).read();
}

} // namespace vivace::detail
