#include <gtest/gtest.h>

#include "kernel/simd.hpp"

// Without this, the other tests could pass on the scalar code alone.
TEST(Neon, IsTheInstructionSetInUse) {
    EXPECT_EQ(vivace::detail::active_simd(), vivace::detail::Simd::neon);
}
