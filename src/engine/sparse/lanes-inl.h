/// Moving tile rows into and out of the lanes of a batch.
///
/// In memory a vector's worth of a tile is a *chunk* of consecutive rows. Transposing
/// `chunk_rows` vectors of chunks gives as many vectors of one row each, and back again.

#if defined(VIVACE_SPARSE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VIVACE_SPARSE_LANES_INL_H
#undef VIVACE_SPARSE_LANES_INL_H
#else
#define VIVACE_SPARSE_LANES_INL_H
#endif

#include <array>
#include <cstring>

#include "engine/sparse/tile.hpp"
#include "kernel/logic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE::lanes {

using sparse::Row;
using sparse::TileCells;

/// Windows in a batch.
constexpr std::size_t batch_size = 2 * lane_count;
/// A chunk never straddles a strip's boundary, so the widest vectors hold chunks of two tiles.
constexpr std::size_t chunk_rows = std::min<std::size_t>(batch_size, sparse::strip);

using PerLane = std::array<std::uint32_t, batch_size>;
using Square = std::array<Vector, chunk_rows>;

/// Where each lane's tile lies in an array. Working that out at every load would take the units
/// that the gates need.
class Offsets {
public:
    HWY_INLINE void point_at(Vector tiles) {
#if HWY_TARGET == HWY_SCALAR
        bytes_ = {(tiles.raw & 0xFFFFFFFFU) * sizeof(TileCells),
                  (tiles.raw >> 32U) * sizeof(TileCells)};
#else
        const hn::Repartition<sparse::TileIndex, WordTag> narrow;
        const auto size = hn::Set(narrow, sizeof(TileCells));
        hn::Store(hn::MulEven(hn::BitCast(narrow, tiles), size), WordTag(), &bytes_[0]);
        hn::Store(hn::MulEven(hn::BitCast(narrow, hn::ShiftRight<32>(tiles)), size), WordTag(),
                  &bytes_[lane_count]);
#endif
    }

    HWY_INLINE const Row* row_in(const TileCells* array, std::size_t lane, std::size_t row) const {
        return reinterpret_cast<const Row*>(reinterpret_cast<const std::byte*>(array) +
                                            bytes_of(lane)) +
               row;
    }
    HWY_INLINE Row* row_in(TileCells* array, std::size_t lane, std::size_t row) const {
        return reinterpret_cast<Row*>(reinterpret_cast<std::byte*>(array) + bytes_of(lane)) + row;
    }

private:
    HWY_INLINE std::uint64_t bytes_of(std::size_t lane) const {
        return bytes_[(lane % 2 * lane_count) + (lane / 2)];
    }

    /// The even lanes, and then the odd ones.
    alignas(sizeof(Vector)) std::array<std::uint64_t, batch_size> bytes_;
};

HWY_INLINE Vector every_row(Row row) {
    return broadcast(row * 0x100000001U);
}

#if HWY_TARGET == HWY_AVX3

/// Vector `i` of the square of chunks that start at `row` of the `tiles` in `array`.
HWY_INLINE Vector load_chunks(const TileCells* array, const Offsets& tiles, std::size_t i,
                              std::size_t row) {
    const auto load = [&](std::size_t lane) HWY_ATTR {
        return hn::Load(hn::Half<WordTag>(),
                        reinterpret_cast<const std::uint64_t*>(tiles.row_in(array, lane, row)));
    };
    return hn::Combine(WordTag(), load(i + chunk_rows), load(i));
}

HWY_INLINE void store_chunks(Vector chunks, TileCells* array, const Offsets& tiles, std::size_t i,
                             std::size_t row) {
    const hn::Half<WordTag> half;
    const auto start = [&](std::size_t lane) {
        return reinterpret_cast<std::uint64_t*>(tiles.row_in(array, lane, row));
    };
    hn::Store(hn::LowerHalf(half, chunks), half, start(i));
    hn::Store(hn::UpperHalf(half, chunks), half, start(i + chunk_rows));
}

HWY_INLINE void swap_blocks(Vector& a, Vector& b) {
    const __m512i evens = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
    const __m512i odds = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
    const Vector first{_mm512_permutex2var_epi64(a.raw, evens, b.raw)};
    b = Vector{_mm512_permutex2var_epi64(a.raw, odds, b.raw)};
    a = first;
}

#else

HWY_INLINE Vector load_chunks(const TileCells* array, const Offsets& tiles, std::size_t i,
                              std::size_t row) {
    Vector chunk;
    std::memcpy(&chunk.raw, tiles.row_in(array, i, row), sizeof(chunk.raw));
    return chunk;
}

HWY_INLINE void store_chunks(Vector chunk, TileCells* array, const Offsets& tiles, std::size_t i,
                             std::size_t row) {
    std::memcpy(tiles.row_in(array, i, row), &chunk.raw, sizeof(chunk.raw));
}

#if HWY_TARGET == HWY_AVX2
HWY_INLINE void swap_blocks(Vector& a, Vector& b) {
    const Vector first = hn::ConcatLowerLower(WordTag(), b, a);
    b = hn::ConcatUpperUpper(WordTag(), b, a);
    a = first;
}
#endif

#endif

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE void transpose(Square& square) {
    swap_bit_blocks<32>(square[0], square[1], broadcast(0xFFFFFFFF));
}

HWY_INLINE Vector union_of_rows(Square square) {
    transpose(square);
    return hn::Or(square[0], square[1]);
}

template <class LinksOf>
HWY_INLINE std::array<Vector, 4> load_links(const LinksOf& links_of) {
    std::array<Vector, 4> linked{};
    for (std::size_t link = 0; link < linked.size(); ++link) {
        linked[link] = broadcast(links_of(0)[link] | (std::uint64_t{links_of(1)[link]} << 32U));
    }
    return linked;
}

#else

/// Transposes 4 x 4 rows within each 128-bit block of four vectors.
HWY_INLINE void transpose_blocks(Vector* four) {
    const hn::Repartition<Row, WordTag> rows;
    const WordTag words;
    std::array<Vector, 4> pairs{};
#pragma GCC unroll 2
    for (std::size_t i = 0; i < 4; i += 2) {
        const auto a = hn::BitCast(rows, four[i]);
        const auto b = hn::BitCast(rows, four[i + 1]);
        pairs[i] = hn::BitCast(words, hn::InterleaveLower(rows, a, b));
        pairs[i + 1] = hn::BitCast(words, hn::InterleaveUpper(rows, a, b));
    }
    four[0] = hn::InterleaveLower(words, pairs[0], pairs[2]);
    four[1] = hn::InterleaveUpper(words, pairs[0], pairs[2]);
    four[2] = hn::InterleaveLower(words, pairs[1], pairs[3]);
    four[3] = hn::InterleaveUpper(words, pairs[1], pairs[3]);
}

/// The links of every fourth lane from `lane`, one lane's in each 128-bit block.
template <class Tag, class LinksOf>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const LinksOf& links_of, std::size_t lane) {
    if constexpr (constexpr std::size_t words = hn::MaxLanes(Tag()); words == 2) {
        return hn::BitCast(
            tag, hn::LoadU(hn::Repartition<sparse::TileIndex, Tag>(), links_of(lane).data()));
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_blocks(half, links_of, lane + words),
                           load_blocks(half, links_of, lane));
    }
}

/// For each link, the tile that it leads to from each lane. `links_of(lane)` gives a lane's.
template <class LinksOf>
HWY_INLINE std::array<Vector, 4> load_links(const LinksOf& links_of) {
    std::array<Vector, 4> linked{};
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < linked.size(); ++lane) {
        linked[lane] = load_blocks(WordTag(), links_of, lane);
    }
    transpose_blocks(linked.data());
    return linked;
}

HWY_INLINE void transpose(Square& square) {
    transpose_blocks(square.data());
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
    transpose_blocks(&square[4]);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
        swap_blocks(square[i], square[i + 4]);
    }
#endif
}

/// The union of what `transpose` would give. Each stage halves the vectors left to shuffle.
HWY_INLINE Vector union_of_rows(const Square& square) {
    const hn::Repartition<Row, WordTag> rows;
    const WordTag words;
    const auto of_two = [&](std::size_t first) HWY_ATTR {
        const auto a = hn::BitCast(rows, square[first]);
        const auto b = hn::BitCast(rows, square[first + 1]);
        return hn::BitCast(
            words, hn::Or(hn::InterleaveLower(rows, a, b), hn::InterleaveUpper(rows, a, b)));
    };
    const auto of_four = [&](std::size_t first) HWY_ATTR {
        const Vector a = of_two(first);
        const Vector b = of_two(first + 2);
        return hn::Or(hn::InterleaveLower(words, a, b), hn::InterleaveUpper(words, a, b));
    };
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
    Vector a = of_four(0);
    Vector b = of_four(4);
    swap_blocks(a, b);
    return hn::Or(a, b);
#else
    return of_four(0);
#endif
}

#endif

} // namespace vivace::detail::HWY_NAMESPACE::lanes
HWY_AFTER_NAMESPACE();

#endif
