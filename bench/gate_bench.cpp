// Prints the gate limit of the active instruction set. bench/harness.py reads the first word.
#include <fmt/core.h>

#include "kernel/simd.hpp"
#include "support/gate_limit.hpp"

int main() {
    fmt::print("{:.1f}e9 cell updates/s per core is the gate limit ({})\n",
               vivace::bench::measure_gate_limit() / 1e9,
               vivace::detail::simd_name(vivace::detail::active_simd()));
}
