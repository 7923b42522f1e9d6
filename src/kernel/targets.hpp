/// Sets Highway up to compile a file once for each `Simd`, and picks among the results.
///
/// A file named *_simd.cpp goes like this (tests/kernel/gates_simd.cpp is a small example):
///
///     #include "kernel/targets.hpp"            // before any Highway header
///     #define HWY_TARGET_INCLUDE "engine/dense/row_stream_simd.cpp"
///     #include <hwy/foreach_target.h>
///     #include "kernel/gates-inl.h"
///     HWY_BEFORE_NAMESPACE();
///     namespace vivace::detail::HWY_NAMESPACE { void work() {...} }
///     HWY_AFTER_NAMESPACE();
///     #if HWY_ONCE
///     namespace vivace::detail { void work() { VIVACE_DISPATCH(work)(); } }
///     #endif
///
/// Give arrays of vectors an initialiser, `{}`: on Arm, their own constructor does not compile.
///
/// Only Highway's headers are used. Its own dispatch lives in a shared library that calibrates a
/// timer when it loads, which takes longer than a whole small job.
#pragma once

#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_BROKEN_EMU128 1 // So the fallback is one plain word, whatever the compiler.
// Highway's other targets are variants of these, or have vectors of no fixed size.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_WASM | HWY_SCALAR))
#ifndef __OPTIMIZE__
#define HWY_IS_DEBUG_BUILD 0 // Its assertions would need its shared library.
#endif
#include <hwy/detect_targets.h>

#include "kernel/simd.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name inside a namespace.
#if HWY_TARGETS & HWY_AVX2
#define VIVACE_DISPATCH(function)                                                                  \
    ::vivace::detail::pick_kernel(&N_SCALAR::function, &N_SSE4::function, &N_AVX2::function,       \
                                  &N_AVX3::function)
#elif HWY_TARGETS & HWY_NEON
#define VIVACE_DISPATCH(function)                                                                  \
    ::vivace::detail::pick_kernel(&N_SCALAR::function, &N_NEON::function, &N_NEON::function,       \
                                  &N_NEON::function)
#elif HWY_TARGETS & HWY_WASM // A browser takes a module whole or not at all.
#define VIVACE_DISPATCH(function) (&N_WASM::function)
#else
#define VIVACE_DISPATCH(function) (&N_SCALAR::function)
#endif
// NOLINTEND(bugprone-macro-parentheses)

namespace vivace::detail {

/// Picks by the width of the active vectors.
template <class Kernel>
Kernel pick_kernel(Kernel one_word, Kernel two_words, Kernel four_words, Kernel eight_words) {
    switch (words_per_vector(active_simd())) {
    case 8:
        return eight_words;
    case 4:
        return four_words;
    case 2:
        return two_words;
    default:
        return one_word;
    }
}

} // namespace vivace::detail
