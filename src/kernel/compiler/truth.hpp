#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>

#include "core/rule/two_state.hpp"

namespace vivace::detail {

/// A bit for each neighbourhood. Unlike `std::bitset`, it has no branches and uses vectors.
class Truth {
public:
    template <class IsSet>
    static Truth where(const IsSet& is_set) {
        Truth truth;
        for (unsigned cells = 0; cells < neighbourhood_count; ++cells) {
            truth.parts_[cells / 128][cells / 64 % 2] |= std::uint64_t{is_set(cells)}
                                                         << (cells % 64);
        }
        return truth;
    }
    Truth operator&(const Truth& other) const { return each(other, std::bit_and()); }
    Truth operator^(const Truth& other) const { return each(other, std::bit_xor()); }
    Truth negated_if(bool negate) const {
        const std::uint64_t mask = negate ? ~std::uint64_t{0} : 0;
        return each(*this, [mask](Part part, Part /*same*/) { return part ^ mask; });
    }
    Truth operator~() const { return negated_if(true); }
    bool none() const {
        const Part any = parts_[0] | parts_[1] | parts_[2] | parts_[3];
        return (any[0] | any[1]) == 0;
    }
    bool operator==(const Truth& other) const { return (*this ^ other).none(); }
    bool holds_in_empty_space() const { return (parts_[0][0] & 1U) != 0; }
    int count() const {
        Part bytes{};
#pragma GCC unroll 4
        for (Part part : parts_) {
            part -= (part >> 1U) & 0x5555555555555555U;
            part = (part & 0x3333333333333333U) + ((part >> 2U) & 0x3333333333333333U);
            bytes += (part + (part >> 4U)) & 0x0F0F0F0F0F0F0F0FU;
        }
        const Part pairs = (bytes + (bytes >> 8U)) & 0x00FF00FF00FF00FFU;
        return static_cast<int>(((pairs[0] + pairs[1]) * 0x0001000100010001U) >> 48U);
    }
    /// The digest of a ^ b is that of a, ^ that of b.
    std::uint64_t digest() const {
        const Part mixed = parts_[0] ^ parts_[1] ^ (parts_[1] << 7U) ^ parts_[2] ^
                           (parts_[2] >> 11U) ^ parts_[3] ^ (parts_[3] << 19U);
        return mixed[0] ^ std::rotl(mixed[1], 29);
    }

private:
    using Part = std::uint64_t __attribute__((vector_size(16)));

    template <class Operation>
    Truth each(const Truth& other, Operation operation) const {
        Truth result;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            result.parts_[i] = operation(parts_[i], other.parts_[i]);
        }
        return result;
    }

    std::array<Part, 4> parts_{};
};

} // namespace vivace::detail
