#include "engine/gpu/programs.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "engine/dense/dense.hpp"
#include "engine/gpu/rule_source.hpp"
#include "engine/gpu/strips.hpp"
#include "engine/recurrence/cycle_finder.hpp"
#include "gpu_kernel_texts.hpp"
#include "kernel/circuit.hpp"

namespace vivace::detail::gpu {
namespace {

int item_rows_for(const TwoStateRule& rule) {
    // Eight rows take 64 registers, and about as many again to work in. A table's circuit is ten
    // times as long, and eight copies of it would overflow the instruction cache.
    return CompiledRule(rule).kind() == Circuit::Kind::table ? 2 : deal;
}

std::string layout_source() {
    return fmt::format("#define HALO {}\n#define STRIP_WIDTH {}\n#define DEAL {}\n{}", halo,
                       strip_width, deal, layout_cl);
}

/// The kernels `pack`, `unpack` and `join_sides`, which serve every rule.
std::string convert_source() {
    return fmt::format("#define SURVEY_ROWS {}\n", survey_rows) + layout_source() + convert_cl;
}

std::string advance_source(const TwoStateRule& rule, const DeviceInfo& device) {
    return fmt::format("#define GROUP_SIZE {}\n#define ITEM_ROWS {}\n", group_size,
                       item_rows_for(rule)) +
           layout_source() + gates_cl + rule_source(rule, device.has_three_input_logic) +
           advance_cl;
}

/// Random cells over two tiles each way, with sides that are multiples of nothing useful.
Bitmap trial_board(int item_rows) {
    Bitmap cells(strip_width + 27, tile_height(item_rows) + 21);
    std::uint64_t counter = 0;
    for (std::int64_t y = 0; y < cells.height(); ++y) {
        std::ranges::generate(cells.row(y), [&] { return mix_bits(++counter); });
        cells.row(y).back() &= low_bits(cells.width() % word_bits);
    }
    return cells;
}

bool agrees_with_cpu(const Programs& programs, const TwoStateRule& rule, Edges edges) {
    Bitmap start = trial_board(programs.item_rows);
    DeviceBoard board(programs, start, edges, false);
    constexpr std::uint64_t ample_memory = 64U << 20U;
    const Setup setup{.rule = rule.rule(),
                      .grid = {start.width(), start.height(), edges},
                      .memory = ample_memory};
    const auto cpu = make_dense_stepper(Cells(std::move(start)), setup);
    // One generation shows a wrong circuit before the board can die; a full pass tries the halo.
    return std::ranges::all_of(std::array{1, halo}, [&](int generations) {
        board.advance(generations, [](std::int64_t) {});
        Work work;
        cpu->advance_to(cpu->generation() + generations, work);
        return Cells(board.download()) == cpu->cells();
    });
}

struct VettedRule {
    TwoStateRule rule;
    Programs programs;
};

} // namespace

Programs vetted_programs(const std::shared_ptr<Device>& device, const TwoStateRule& rule) {
    constexpr std::size_t most_remembered = 32;
    static std::mutex mutex;
    // Never destroyed: at exit, a driver may have shut down before our destructors run.
    static auto* const remembered = new std::deque<VettedRule>;
    const std::scoped_lock lock(mutex);

    Programs programs{.device = device, .item_rows = item_rows_for(rule)};
    for (const VettedRule& known : *remembered) {
        if (known.programs.device == device) {
            if (known.rule == rule) {
                return known.programs;
            }
            programs.convert = known.programs.convert;
        }
    }
    if (!programs.convert.handle) {
        programs.convert = device->compile(convert_source());
    }
    programs.advance = device->compile(advance_source(rule, device->info()));
    if (!agrees_with_cpu(programs, rule, Edges::dead) ||
        !agrees_with_cpu(programs, rule, Edges::wrap)) {
        throw Error(fmt::format("{} disagrees with the CPU on a test board, so it is refused; "
                                "update its driver, or use another device or the dense engine",
                                title_of(device->info())));
    }
    if (remembered->size() == most_remembered) {
        remembered->pop_front();
    }
    remembered->push_back({rule, programs});
    return programs;
}

} // namespace vivace::detail::gpu
