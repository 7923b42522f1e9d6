/// apgsearch's haul file, and what a front end must know before it takes a census for one.
///
/// As on Catagolue, an object gets an `ov_` label unless some phase has (width + 2) * (height + 2)
/// <= 40,000 and at most 1,280 characters after the prefix. Soups that are not Catagolue's get a
/// `@SYMMETRY` such as `Vivace_C1_32x32_0.3_Test`. A haul also counts the ash of unsettled soups,
/// and in Life it labels soups of up to 32 x 32, with N rounded down:
///
///     methuselah_Nk   its population is periodic only from generation 1,000 N, for N >= 25
///     messless_Nh     it dies out at generation 100 N, for N >= 5
///     megasized_Nh    it ends with 100 N cells, for N >= 30
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "format/streams.hpp"

namespace vivace::detail {

/// How many soups a haul lists for each object.
constexpr int haul_samples = 10;

/// For use before the work: throws `Error` if `file` cannot be written, or a haul cannot hold
/// `seed`.
std::unique_ptr<Sink> open_haul(const std::filesystem::path& file, std::string_view seed);

} // namespace vivace::detail
