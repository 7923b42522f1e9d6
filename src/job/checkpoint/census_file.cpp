#include "job/checkpoint/census_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include <fmt/core.h>
#include <zlib.h>

#include <vivace/error.hpp>

#include "analysis/census/census.hpp"
#include "analysis/census/tally.hpp"
#include "analysis/objects/catalogue.hpp"
#include "analysis/objects/names.hpp"
#include "analysis/soup/symmetry.hpp"
#include "core/rule/two_state.hpp"
#include "core/text/printable.hpp"
#include "format/apgcode/apgcode.hpp"
#include "format/bytes/gzip.hpp"
#include "job/checkpoint/checkpoint.hpp"
#include "job/options/values.hpp"

namespace vivace::detail {
namespace {

constexpr std::string_view census_magic = "vivace census ";

std::string checksum_line(std::string_view text) {
    const auto* const bytes = reinterpret_cast<const unsigned char*>(text.data());
    return fmt::format("crc32 {:08x}\n", crc32_z(0, bytes, text.size()));
}

/// Takes words from the text, and knows which line it is on.
class CensusReader {
public:
    CensusReader(std::string_view text, std::string_view name) : rest_(text), name_(name) {}

    bool at_end() const { return rest_.empty(); }

    std::string_view word() {
        line_ += at_line_end_ ? 1 : 0;
        const std::size_t length = rest_.find_first_of(" \n");
        require(length != std::string_view::npos);
        const std::string_view taken = rest_.substr(0, length);
        at_line_end_ = rest_[length] == '\n';
        rest_.remove_prefix(length + 1);
        return taken;
    }
    /// The word after `key`.
    std::string_view value_of(std::string_view key) {
        require(word() == key);
        return word();
    }
    std::uint64_t number(std::string_view digits, int base = 10) const {
        std::uint64_t value = 0;
        const auto [stop, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
        require(error == std::errc() && stop == digits.data() + digits.size());
        return value;
    }
    /// The numbers up to the end of the line.
    std::vector<std::uint64_t> numbers() {
        std::vector<std::uint64_t> values;
        while (!at_line_end_) {
            values.push_back(number(word()));
        }
        return values;
    }
    void require(bool holds) const {
        if (!holds) {
            throw Error(fmt::format("{}:{}: the checkpoint is malformed; delete it to start again",
                                    name_, line_));
        }
    }

private:
    std::string_view rest_;
    std::string_view name_;
    std::size_t line_ = 1; // The text starts behind the first line.
    bool at_line_end_ = true;
};

/// What lies between the first line and the last, once those are found right.
std::string_view checked_body(std::string_view text, std::string_view name) {
    const std::size_t first_end = text.find('\n');
    if (!text.starts_with(census_magic) || first_end == std::string_view::npos) {
        throw Error(fmt::format("{}: this is not a census checkpoint; name another file", name));
    }
    const std::string_view version = text.substr(0, first_end).substr(census_magic.size());
    if (version != "1" && version != "2") {
        throw Error(fmt::format("{}: the checkpoint has version {}, but this Vivace reads versions "
                                "1 and 2; use the release that wrote it",
                                name, quoted_excerpt(version)));
    }
    const std::string_view summed = text.substr(0, text.rfind('\n', text.size() - 2) + 1);
    if (text.substr(summed.size()) != checksum_line(summed)) {
        throw Error(fmt::format("{}: the checkpoint is damaged or cut short; restore a copy, or "
                                "delete it to start again",
                                name));
    }
    return summed.substr(first_end + 1);
}

std::string read_census_file(const std::filesystem::path& file) {
    ByteReader bytes = ByteReader::of_file(file);
    unpack(bytes, file.string());
    std::string text;
    for (std::string_view piece; !(piece = bytes.peek(ByteReader::chunk_size)).empty() &&
                                 (text.empty() || text.starts_with(census_magic));) {
        text += piece;
        bytes.skip(piece.size());
    }
    return text;
}

std::string finding_line(std::string_view key, const Finding& finding) {
    std::string line = fmt::format("{} {}", key, finding.count);
    for (const std::uint64_t number : finding.soups) {
        line += fmt::format(" {}", number);
    }
    return line + '\n';
}

/// The word that starts the lines of each `Heading`.
constexpr std::array<std::string_view, 3> heading_words = {"object", "growth", "haul"};

/// The lines that version 2 adds to the head.
void read_options(CensusReader& reader, CensusOptions& options) {
    const auto small_number = [&](std::string_view digits) {
        const std::uint64_t value = reader.number(digits);
        reader.require(value < 1U << 30U);
        return static_cast<int>(value);
    };
    options.width = small_number(reader.value_of("size"));
    options.height = small_number(reader.word());
    const std::string_view density = reader.value_of("density");
    const std::string_view symmetry = reader.value_of("symmetry");
    options.first = reader.number(reader.value_of("first"));
    options.samples = small_number(reader.value_of("lists"));
    options.longest = small_number(reader.word());
    try {
        options.density = parse_real("density", density, 0, 1);
        const SoupSymmetry parsed = parse_symmetry(symmetry);
        options.symmetry = parsed.symmetry;
        options.inflations = parsed.inflations;
        check_census(0, options);
    } catch (const Error&) {
        reader.require(false);
    }
}

/// As a message gives it, and what two censuses must share.
std::string describe_soups(const CensusOptions& options) {
    return fmt::format("rule {}, size {}x{}, density {}, symmetry {} and first soup {}",
                       options.rule.to_string(), options.width, options.height, options.density,
                       SoupSymmetry{options.symmetry, options.inflations}.name(), options.first);
}

/// Version 1 has no labels of growth, so the unsettled soups that it lists are run again.
void label_growth(SavedCensus& saved) {
    CensusOptions options = saved.options;
    for (const std::uint64_t number : saved.census.unsettled_soups) {
        options.first = number;
        Census labels = census(1, options);
        labels.soups = labels.unsettled = 0;
        labels.objects.clear();
        saved.census += labels;
    }
}

/// Earlier files spelled hexagons as squares, and under a Generations rule left some neighbours
/// together as one object. Doing both anew leaves a later file as it is.
void respell_objects(SavedCensus& saved) {
    const Census& old = saved.census;
    Census fresh = empty_census(old.most_samples, old.most_longest);
    fresh.soups = old.soups;
    fresh.unsettled = old.unsettled;
    fresh.unsettled_soups = old.unsettled_soups;
    fresh.longest = old.longest;
    Catalogue catalogue(saved.options.rule);
    for (const Heading heading : all_headings) {
        for (const auto& [code, finding] : CensusAccess::findings(old, heading)) {
            if (!has_apgcode_prefix(code)) {
                CensusAccess::add(fresh, heading, code, finding);
                continue;
            }
            const Shape shape = anchored(object_of(catalogue.shape_rule(), code).first);
            for (const Specimen::Part& object : catalogue.periodic(shape).parts) {
                CensusAccess::add(fresh, heading, catalogue.apgcodes()[object.apgcode], finding);
            }
        }
    }
    rank_objects(fresh);
    name_objects(fresh, saved.options.rule);
    saved.census = std::move(fresh);
}

} // namespace

std::string format_census(const SavedCensus& saved) {
    const CensusOptions& options = saved.options;
    const Census& tally = saved.census;
    std::string text = fmt::format("{}2\nrule {}\nseed ", census_magic, options.rule.to_string());
    for (const unsigned char byte : options.seed) {
        text += fmt::format("{:02x}", byte);
    }
    text += fmt::format("\nsize {} {}\ndensity {}\nsymmetry {}\nfirst {}\nlists {} {}\nsoups {}\n",
                        options.width, options.height, options.density,
                        SoupSymmetry{options.symmetry, options.inflations}.name(), options.first,
                        options.samples, options.longest, tally.soups);
    text += finding_line("unsettled", {tally.unsettled, tally.unsettled_soups});
    for (const auto& [soup, settles_at] : tally.longest) {
        text += fmt::format("longest {} {}\n", soup, settles_at);
    }
    for (const Heading heading : all_headings) {
        const std::string_view key = heading_words[static_cast<std::size_t>(heading)];
        for (const auto& [code, finding] : CensusAccess::findings(tally, heading)) {
            text += finding_line(fmt::format("{} {}", key, code), finding);
        }
    }
    return text + checksum_line(text);
}

SavedCensus parse_census(std::string_view text, std::string_view name) {
    CensusReader reader(checked_body(text, name), name);
    const bool is_version_1 = text[census_magic.size()] == '1';
    CensusOptions options{.rule = reader.value_of("rule")};
    const std::string_view seed = reader.value_of("seed");
    for (std::size_t i = 0; i < seed.size(); i += 2) {
        options.seed += static_cast<char>(reader.number(seed.substr(i, 2), 16));
    }
    if (!is_version_1) {
        read_options(reader, options);
    }
    Census tally = empty_census(options.samples, options.longest);
    tally.soups = reader.number(reader.value_of("soups"));
    tally.unsettled = reader.number(reader.value_of("unsettled"));
    tally.unsettled_soups = reader.numbers();
    while (!reader.at_end()) {
        const std::string_view key = is_version_1 ? "object" : reader.word();
        if (key == "longest") {
            add_lifespan(tally, {reader.number(reader.word()),
                                 static_cast<std::int64_t>(reader.number(reader.word()))});
            continue;
        }
        const auto heading = std::ranges::find(heading_words, key) - heading_words.begin();
        reader.require(heading < std::ssize(heading_words));
        const std::string code(reader.word());
        const Finding finding{reader.number(reader.word()), reader.numbers()};
        reader.require(!finding.soups.empty());
        CensusAccess::add(tally, static_cast<Heading>(heading), code, finding);
    }
    rank_objects(tally);
    name_objects(tally, options.rule);
    return {options, std::move(tally)};
}

void save_census(const SavedCensus& saved, const std::filesystem::path& file) {
    const std::unique_ptr<Sink> sink = open_file_sink(file);
    sink->write(format_census(saved));
    sink->commit();
}

std::optional<SavedCensus> resume_census(const std::filesystem::path& checkpoint,
                                         const CensusOptions& wanted, bool any_seed,
                                         std::uint64_t soups) {
    if (!probe_checkpoint(checkpoint)) {
        return std::nullopt;
    }
    const std::string name = checkpoint.string();
    SavedCensus saved = parse_census(read_census_file(checkpoint), name);
    const CensusOptions& found = saved.options;
    CensusOptions respelled = wanted;
    respelled.rule = found.rule;
    if ((!any_seed && found.seed != wanted.seed) || found.rule != wanted.rule ||
        describe_soups(found) != describe_soups(respelled)) {
        throw Error(fmt::format("{}: the checkpoint is of another census, with seed {}, {}; give "
                                "those, or name another file",
                                name, quoted_excerpt(found.seed), describe_soups(found)));
    }
    if (found.samples < wanted.samples || found.longest < wanted.longest) {
        throw Error(fmt::format("{}: the checkpoint has kept {} of the samples of each object (a "
                                "haul needs 10) and {} of the longest-lived soups; ask for no "
                                "more, or name another file",
                                name, found.samples, found.longest));
    }
    if (saved.census.soups > soups) {
        throw Error(fmt::format("{}: the checkpoint already counts {} soups; ask for at least "
                                "that many, or name another file",
                                name, saved.census.soups));
    }
    if (is_hexagonal(found.rule) || !TwoStateRule::takes(found.rule)) {
        respell_objects(saved);
    }
    if (saved.census.growth.empty()) {
        label_growth(saved);
    }
    return saved;
}

} // namespace vivace::detail
