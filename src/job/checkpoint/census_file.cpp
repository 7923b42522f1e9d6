#include "job/checkpoint/census_file.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include <fmt/core.h>
#include <zlib.h>

#include <vivace/error.hpp>

#include "analysis/objects/names.hpp"
#include "core/text/printable.hpp"
#include "format/bytes/gzip.hpp"
#include "job/checkpoint/checkpoint.hpp"
#include "job/options/seed.hpp"

namespace vivace::detail {
namespace {

constexpr std::string_view census_magic = "vivace census ";
constexpr std::string_view census_version = "1";

std::string checksum_line(std::string_view text) {
    const auto* const bytes = reinterpret_cast<const unsigned char*>(text.data());
    return fmt::format("crc32 {:08x}\n", crc32_z(0, bytes, text.size()));
}

/// Takes words from the text, and knows which line it is on.
class CensusReader {
public:
    CensusReader(std::string_view text, std::string_view name) : rest_(text), name_(name) {}

    bool at_end() const { return rest_.empty(); }
    bool at_line_end() const { return at_line_end_; }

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

private:
    void require(bool holds) const {
        if (!holds) {
            throw Error(fmt::format("{}:{}: the checkpoint is malformed; delete it to start again",
                                    name_, line_));
        }
    }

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
    if (version != census_version) {
        throw Error(fmt::format("{}: the checkpoint has version {}, but this Vivace reads version "
                                "{}; use the release that wrote it",
                                name, quoted_excerpt(version), census_version));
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

} // namespace

std::string format_census(const SavedCensus& saved) {
    std::string text =
        fmt::format("{}{}\nrule {}\nseed ", census_magic, census_version, saved.rule.to_string());
    for (const unsigned char byte : saved.seed) {
        text += fmt::format("{:02x}", byte);
    }
    text += fmt::format("\nsoups {}\nunsettled {}", saved.census.soups, saved.census.unsettled);
    for (const std::uint64_t number : saved.census.unsettled_soups) {
        text += fmt::format(" {}", number);
    }
    text += '\n';
    for (const Census::Object& object : saved.census.objects) {
        text += fmt::format("{} {} {}\n", object.apgcode, object.count, object.first_soup);
    }
    return text + checksum_line(text);
}

SavedCensus parse_census(std::string_view text, std::string_view name) {
    CensusReader reader(checked_body(text, name), name);
    SavedCensus saved{.rule = reader.value_of("rule")};
    const std::string_view seed = reader.value_of("seed");
    for (std::size_t i = 0; i < seed.size(); i += 2) {
        saved.seed += static_cast<char>(reader.number(seed.substr(i, 2), 16));
    }
    Census& census = saved.census;
    census.soups = reader.number(reader.value_of("soups"));
    census.unsettled = reader.number(reader.value_of("unsettled"));
    while (!reader.at_line_end()) {
        census.unsettled_soups.push_back(reader.number(reader.word()));
    }
    const ShapeRule shape_rule(saved.rule);
    while (!reader.at_end()) {
        Census::Object& object = census.objects.emplace_back();
        object.apgcode = reader.word();
        object.name = common_name(shape_rule, object.apgcode);
        object.count = reader.number(reader.word());
        object.first_soup = reader.number(reader.word());
    }
    return saved;
}

void save_census(const SavedCensus& saved, const std::filesystem::path& file) {
    const std::unique_ptr<Sink> sink = open_file_sink(file);
    sink->write(format_census(saved));
    sink->commit();
}

SavedCensus resume_census(const std::optional<std::filesystem::path>& checkpoint,
                          const std::optional<std::string>& seed, const Rule& rule,
                          std::uint64_t soups) {
    if (!checkpoint || !probe_checkpoint(*checkpoint)) {
        return {seed ? *seed : random_seed(), rule};
    }
    const std::string name = checkpoint->string();
    SavedCensus saved = parse_census(read_census_file(*checkpoint), name);
    if (saved.seed != seed.value_or(saved.seed) || saved.rule != rule) {
        throw Error(fmt::format("{}: the checkpoint is of another census, with seed {} and rule "
                                "{}; give those, or name another file",
                                name, quoted_excerpt(saved.seed), saved.rule.to_string()));
    }
    if (saved.census.soups > soups) {
        throw Error(fmt::format("{}: the checkpoint already counts {} soups; ask for at least "
                                "that many, or name another file",
                                name, saved.census.soups));
    }
    return saved;
}

} // namespace vivace::detail
