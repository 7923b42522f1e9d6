#include "pattern/packed/bitmap.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/system/memory.hpp"

namespace vivace::detail {

Bitmap::Bitmap(std::int64_t width, std::int64_t height) : width_(width), height_(height) {
    constexpr double address_space = 0x1p56;
    if (const double bytes = bytes_needed(width, height); bytes > address_space) {
        refuse_out_of_memory(
            fmt::format("a {}x{} board of {} on any machine", width, height, describe_bytes(bytes)),
            "give a smaller size");
    }
    if (constexpr double worth_asking = 1 << 21; bytes_needed(width, height) > worth_asking) {
        check_process_memory(fmt::format("this job, with another {}x{} board,", width, height),
                             bytes_needed(width, height));
    }
    pages_ = Pages(word_count() * sizeof(Word));
}

double Bitmap::bytes_needed(std::int64_t width, std::int64_t height) {
    return std::ceil(static_cast<double>(width) / word_bits) * sizeof(Word) *
           static_cast<double>(height);
}

Bitmap Bitmap::clone() const {
    Bitmap copy(width_, height_);
    std::ranges::copy(words(), copy.words().begin());
    return copy;
}

bool operator==(const Bitmap& a, const Bitmap& b) {
    return a.width_ == b.width_ && a.height_ == b.height_ &&
           std::equal(a.words().begin(), a.words().end(), b.words().begin());
}

} // namespace vivace::detail
