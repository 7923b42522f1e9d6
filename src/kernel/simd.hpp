/// Which instruction set the kernels use. One binary holds them all and picks when it runs.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace vivace::detail {

/// The last two use the same instructions, with the gates that suit Intel's CPUs and AMD's.
enum class Simd : std::uint8_t { scalar, wasm, neon, sse4, avx2, avx512, avx512_amd };

/// The name that VIVACE_SIMD takes.
std::string_view simd_name(Simd simd);

/// 64-bit words per vector.
constexpr int words_per_vector(Simd simd) {
    return simd >= Simd::avx512 ? 8 : simd == Simd::avx2 ? 4 : simd == Simd::scalar ? 1 : 2;
}

/// What both this build and this CPU have, best first.
std::vector<Simd> supported_simd();

/// The best one, unless the environment variable VIVACE_SIMD or `force_simd` names another.
/// Throws `Error` if the variable names one that is unknown or unsupported.
Simd active_simd();

/// For tests and benchmarks. Call it only while no engine exists.
void force_simd(Simd simd);

} // namespace vivace::detail
