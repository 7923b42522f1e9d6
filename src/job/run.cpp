#include "job/run.hpp"

#include <algorithm>

#include "core/rule/two_state.hpp"
#include "core/system/machine.hpp"
#include "format/streams.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {
namespace {

Format checkpoint_format(const Pattern& pattern, const std::filesystem::path& file,
                         std::uint64_t memory) {
    const Grid& grid = pattern.grid();
    if (!grid.is_board() || !TwoStateRule::takes(pattern.rule())) {
        return Format::mc;
    }
    const double packed = Bitmap::bytes_needed(grid.width(), grid.height());
    // Macrocell is granted on request if the quadtree of a random board would easily fit.
    constexpr double tree_bytes_per_packed_byte = 64;
    if (format_of_extension(file) == Format::mc && packed > 0 &&
        packed * tree_bytes_per_packed_byte < static_cast<double>(memory)) {
        return Format::mc;
    }
    constexpr double small_file = 16 << 20;
    const auto held = static_cast<double>(PatternAccess::cells(pattern).bytes());
    const bool is_dense = packed <= std::max(held, std::min(small_file, 0.25 * memory));
    return is_dense ? Format::pbm : Format::mc;
}

} // namespace

std::optional<CheckpointMark> PatternRun::restore(const std::filesystem::path& file) {
    const Rule rule = pattern_.rule();
    std::vector<std::string> comments = std::exchange(pattern_, {}).comments();
    Loaded saved = load_file(file, {{.memory = options_.memory}});
    // A mark knows a rule only by its name.
    if (saved.pattern.rule() != rule && saved.pattern.rule().to_string() == rule.to_string()) {
        throw Error("its rule file was different; undo that change to resume it");
    }
    pattern_ = std::move(saved.pattern);
    pattern_.set_comments(std::move(comments));
    if (saved.mark && options_.random.is_random() && !options_.random.seed) {
        options_.random.seed = saved.mark->origin.random.seed;
    }
    return saved.mark;
}

void PatternRun::save(const std::filesystem::path& file, const Fingerprint& origin) {
    const Pattern pattern = snapshot();
    const auto sink = open_file_sink(file);
    detail::save(pattern, checkpoint_format(pattern, file, resolve_memory(options_.memory)), *sink,
                 {}, origin);
    sink->commit();
}

const Pattern& PatternRun::finish() {
    pattern_ = snapshot();
    universe_.reset();
    return pattern_;
}

} // namespace vivace::detail
