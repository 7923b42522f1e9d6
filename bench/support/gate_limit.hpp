#pragma once

namespace vivace::bench {

/// The most cell updates per second that one core's logic units could give to Life on the active
/// instruction set: 8 three-input gates per vector on AVX-512, and 19 two-input ones elsewhere.
/// Takes a few hundredths of a second.
double measure_gate_limit();

} // namespace vivace::bench
