#include "engine/gpu/programs.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <vector>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "engine/dense/dense.hpp"
#include "engine/gpu/strips.hpp"
#include "engine/recurrence/cycle_finder.hpp"
#include "gpu_kernel_texts.hpp"
#include "kernel/circuit.hpp"
#include "kernel/compiler/synthesis.hpp"

namespace vivace::detail::gpu {
namespace {

/// Little beside the time that the device's compiler takes.
constexpr int synthesis_rounds = 2000;

/// What a `Triple` has ready, by its table over the triple's cells.
const char* field_with(unsigned table) {
    switch (table) {
    case table_of_input(middle_cell):
        return "centre";
    case table_of_input(first_cell):
        return "west";
    case table_of_input(last_cell):
        return "east";
    case 0x96:
        return "ones";
    case 0xE8:
        return "twos";
    default:
        return nullptr;
    }
}

/// Gives each gate a statement. One that reads only the newest triple gets one for each age, and
/// the device's compiler drops those that are not used.
std::string body_for(const GateList& list, bool is_negated) {
    constexpr std::array triples = {"below", "own", "above"};
    constexpr unsigned beyond_a_triple = 0x100;
    std::vector<unsigned> tables = {table_of_input(0), table_of_input(1), table_of_input(2)};
    const auto name = [&](Operand operand, int age) {
        const char* const field = field_with(tables[operand.value]);
        return field != nullptr ? fmt::format("{}.{}", triples.at(operand.age + age), field)
                                : fmt::format("gate{}_{}", operand.value, operand.age + age);
    };
    std::string body;
    for (const Gate& gate : list.gates) {
        const Operand a = gate.inputs[0];
        const Operand b = gate.inputs[1];
        const bool is_local =
            a.age + b.age == 0 && (tables[a.value] | tables[b.value]) < beyond_a_triple;
        const char operation = gate.table == Gate::differ   ? '^'
                               : gate.table == Gate::either ? '|'
                                                            : '&';
        for (int age = 0; age < (is_local ? 3 : 1); ++age) {
            body += fmt::format("    const Row gate{}_{} = {}{} {} {};\n", tables.size(), age,
                                gate.table == Gate::only_second ? "~" : "", name(a, age), operation,
                                name(b, age));
        }
        tables.push_back(is_local
                             ? gate.table_over([&](Operand input) { return tables[input.value]; })
                             : beyond_a_triple);
    }
    return fmt::format("{}    return {}{};\n", body, is_negated ? "~" : "", name(list.result, 0));
}

/// Life is wired by hand. Any other rule takes the gate list that the processor's engines run.
std::string rule_body(const TwoStateRule& rule, bool three_input_logic) {
    if (rule.is_life()) {
        return fmt::format("    return {}(above, own, below);\n",
                           three_input_logic ? "life_in_three_input_gates" : "life_in_plain_gates");
    }
    // A flashing rule runs on true states, which are what a step from an even generation would
    // store, inverted.
    return body_for(synthesise(rule.transition(false), synthesis_rounds), rule.alternates());
}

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
    return fmt::format("#define GROUP_SIZE {}\n#define ITEM_ROWS {}\n#define FLASHES {:d}\n{}{}"
                       "INLINE Row next_row(Triple above, Triple own, Triple below) {{\n{}}}\n{}",
                       group_size, item_rows_for(rule), rule.alternates(), layout_source(),
                       gates_cl, rule_body(rule, device.has_three_input_logic), advance_cl);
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
