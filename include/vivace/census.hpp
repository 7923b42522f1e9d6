#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <vivace/identify.hpp>
#include <vivace/progress.hpp>
#include <vivace/rule.hpp>
#include <vivace/soup.hpp>

namespace vivace {

namespace detail {
struct CensusAccess;
} // namespace detail

struct CensusOptions {
    /// Soup number n is the soup whose seed is this text followed by n in decimal.
    std::string seed{};
    Rule rule{};
    /// The number of the first soup.
    std::uint64_t first = 0;
    /// 0 means the cores that this process may use.
    int threads = 0;
    /// If it cancels, the result covers fewer soups, still from `first` and without a gap.
    ProgressCallback progress{};
    /// These five are as for `soup`.
    std::int64_t width = 16;
    std::int64_t height = 16;
    double density = 0.5;
    Symmetry symmetry = Symmetry::c1;
    int inflations = 0;
    /// How many soups to list for each object, from 1 to 10,000.
    int samples = 1;
    /// How many of the longest-lived soups to list, up to 10,000.
    int longest = 0;
};

/// What a range of soups left behind. It is the same for any number of threads.
struct Census {
    struct Object {
        std::string apgcode{};
        /// Empty unless the object has a common name under the rule.
        std::string name{};
        std::uint64_t count = 0;
        /// The lowest number of a soup that makes it.
        std::uint64_t first_soup = 0;
        /// As in `Identity`. A spaceship with an `ov_` label has no speed.
        Identity::Kind kind = Identity::Kind::unknown;
        std::int64_t period = 0;
        std::string speed{};

        friend bool operator==(const Object&, const Object&) = default;
    };

    struct Lifespan {
        std::uint64_t soup = 0;
        /// As in `Identity`.
        std::int64_t settles_at = 0;

        friend bool operator==(const Lifespan&, const Lifespan&) = default;
    };

    std::uint64_t soups = 0;
    /// The commonest first, then by apgcode.
    std::vector<Object> objects{};
    /// How many of the soups never settled. Nothing of theirs is among the objects.
    std::uint64_t unsettled = 0;
    /// The lowest numbers of such soups, ten at most.
    std::vector<std::uint64_t> unsettled_soups{};
    /// For each apgcode and each label of growth, the lowest numbers of soups that make it.
    std::map<std::string, std::vector<std::uint64_t>> samples{};
    /// The longest-lived first, then by number.
    std::vector<Lifespan> longest{};
    /// What keeps soups from settling, by Catagolue's labels, such as `yl144_1_16_...`.
    std::map<std::string, std::uint64_t> growth{};
    /// The lengths to which the lists of `samples`, and `longest`, are cut.
    int most_samples = 1;
    int most_longest = 0;

    /// Whether one soup in twenty, or more, is labelled `zz_EXPLOSIVE` or `zz_QUADRATIC`.
    bool is_explosive() const;

    /// Adds the census of other soups, and cuts lists to the shorter limit of the two. The order of
    /// adding does not matter.
    Census& operator+=(const Census& other);
    friend bool operator==(const Census&, const Census&) = default;

private:
    friend struct detail::CensusAccess;

    /// What only a haul counts: the ash of unsettled soups, and labels such as `methuselah_25k`.
    std::map<std::string, std::uint64_t> haul_counts_;
    std::map<std::string, std::vector<std::uint64_t>> haul_samples_;
};

/// Runs each of `soups` soups on the unbounded plane until it settles, and counts the objects.
Census census(std::uint64_t soups, const CensusOptions& options = {});

/// The text of apgsearch's haul file for a census that was taken with `options`. It lists up to
/// ten samples. Throws `Error` if the seed has a blank or a control character.
std::string haul(const Census& census, const CensusOptions& options);

} // namespace vivace
