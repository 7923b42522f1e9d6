#include "engine/gpu/programs.hpp"

#include <fmt/core.h>

#include "engine/gpu/rule_source.hpp"
#include "engine/gpu/strips.hpp"
#include "gpu_kernel_texts.hpp"
#include "kernel/circuit.hpp"

namespace vivace::detail::gpu {
namespace {

std::string layout_source() {
    return fmt::format("#define HALO {}\n#define STRIP_WIDTH {}\n#define DEAL {}\n{}", halo,
                       strip_width, deal, layout_cl);
}

} // namespace

std::string convert_source() {
    return fmt::format("#define SURVEY_ROWS {}\n", survey_rows) + layout_source() + convert_cl;
}

std::string advance_source(const TwoStateRule& rule, const DeviceInfo& device) {
    return fmt::format("#define GROUP_SIZE {}\n#define ITEM_ROWS {}\n", group_size,
                       item_rows_for(rule)) +
           layout_source() + gates_cl + rule_source(rule, device.has_three_input_logic) +
           advance_cl;
}

int item_rows_for(const TwoStateRule& rule) {
    // Eight rows take 64 registers, and about as many again to work in. A table's circuit is ten
    // times as long, and eight copies of it would overflow the instruction cache.
    return CompiledRule(rule).kind() == Circuit::Kind::table ? 2 : deal;
}

} // namespace vivace::detail::gpu
