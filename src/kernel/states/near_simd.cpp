/// The kernels for rules that look no further than the 3 x 3 neighbourhood.
#include <algorithm>
#include <array>
#include <span>

#include "kernel/states/cell_kernel.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "kernel/states/near_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace {

using ByteTag = hn::ScalableTag<std::uint8_t>;
using Bytes = hn::Vec<ByteTag>;
constexpr ByteTag byte_tag;
constexpr int byte_lanes = hn::MaxLanes(byte_tag);

HWY_INLINE Bytes bytes_of(int value) {
    return hn::Set(byte_tag, static_cast<std::uint8_t>(value));
}

/// A table of 16 bytes.
class SmallTable {
public:
#if HWY_TARGET == HWY_SCALAR
    explicit SmallTable(const std::uint8_t* entries) : entries_(entries) {}
    HWY_INLINE Bytes operator[](Bytes index) const {
        return bytes_of(entries_[hn::GetLane(index)]);
    }

private:
    const std::uint8_t* entries_;
#else
    explicit SmallTable(const std::uint8_t* entries)
        : entries_(hn::LoadDup128(byte_tag, entries)) {}
    HWY_INLINE Bytes operator[](Bytes index) const { return hn::TableLookupBytes(entries_, index); }

private:
    Bytes entries_;
#endif
};

alignas(16) constexpr std::uint8_t single_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
/// By the state, plus 8 where the cell is to be alive.
alignas(16) constexpr std::uint8_t history_outcomes[16] = {0, 2, 2, 4, 4, 4, 6, 0,
                                                           1, 1, 1, 3, 3, 5, 6, 0};

/// 4 x left + 2 x middle + right, for the cells around `at` that pass `test`.
template <class Test>
HWY_INLINE Bytes row_number(const std::uint8_t* at, const Test& test) {
    const auto worth = [&](int dx, int value) HWY_ATTR {
        return hn::IfThenElseZero(test(hn::LoadU(byte_tag, at + dx)), bytes_of(value));
    };
    return hn::Or(hn::Or(worth(-1, 4), worth(0, 2)), worth(1, 1));
}

template <bool IsHistory>
void step_by_live_table(const LiveTable& table, const CellPatch& given) {
    const CellPatch patch = given; // Stores of bytes could otherwise change it.
    const SmallTable by_sides[4] = {SmallTable(table.bytes[0]), SmallTable(table.bytes[1]),
                                    SmallTable(table.bytes[2]), SmallTable(table.bytes[3])};
    const SmallTable bit_of(single_bits);
    const SmallTable history(history_outcomes);
    const Bytes one = bytes_of(1);
    const Bytes last_state = bytes_of(table.states - 1);
    const Bytes beside[3] = {bytes_of((table.neighbours >> 6U) & 7U),
                             bytes_of((table.neighbours >> 3U) & 7U),
                             bytes_of(table.neighbours & 7U)};
    const auto is_alive = [&](Bytes cells) HWY_ATTR {
        return IsHistory ? hn::TestBit(cells, one) : hn::Eq(cells, one);
    };
    const auto is_wall = [](Bytes cells)
                             HWY_ATTR { return hn::Eq(cells, bytes_of(HistoryRule::wall)); };

    for (int x = 0; x < patch.width; x += byte_lanes) {
        const std::uint8_t* in = patch.in + x;
        std::uint8_t* out = patch.out + x;
        Bytes above = row_number(in - patch.in_stride, is_alive);
        Bytes own = row_number(in, is_alive);
        Bytes walls_own = row_number(in, is_wall);
        Bytes walls_above = row_number(in - patch.in_stride, is_wall);
        for (int y = 0; y < patch.height; ++y, in += patch.in_stride, out += patch.out_stride) {
            const Bytes below = row_number(in + patch.in_stride, is_alive);
            const Bytes cells = hn::LoadU(byte_tag, in);
            const auto alive = is_alive(cells);
            const Bytes index = hn::Or(above, hn::IfThenElseZero(alive, bytes_of(8)));
            const auto left = hn::TestBit(own, bytes_of(4));
            const Bytes row = hn::IfThenElse(
                hn::TestBit(own, one), hn::IfThenElse(left, by_sides[3][index], by_sides[2][index]),
                hn::IfThenElse(left, by_sides[1][index], by_sides[0][index]));
            auto lives = hn::TestBit(row, bit_of[below]);
            if constexpr (IsHistory) {
                const Bytes walls_below = row_number(in + patch.in_stride, is_wall);
                const Bytes walls =
                    hn::Or(hn::Or(hn::And(walls_above, beside[0]), hn::And(walls_own, beside[1])),
                           hn::And(walls_below, beside[2]));
                lives = hn::And(lives, hn::Eq(hn::IfThenElseZero(alive, walls), bytes_of(0)));
                hn::StoreU(history[hn::Or(cells, hn::IfThenElseZero(lives, bytes_of(8)))], byte_tag,
                           out);
                walls_above = walls_own;
                walls_own = walls_below;
            } else {
                const auto empty = hn::Eq(cells, bytes_of(0));
                const Bytes older = hn::IfThenZeroElse(hn::Or(empty, hn::Eq(cells, last_state)),
                                                       hn::Add(cells, one));
                hn::StoreU(hn::IfThenElse(hn::And(lives, hn::Or(empty, alive)), one, older),
                           byte_tag, out);
            }
            above = own;
            own = below;
        }
    }
}

/// Cells go through a tree in pieces of this size.
constexpr int piece_width = 128;
constexpr int piece_height = 16;

using Numbers = std::array<std::uint16_t, std::size_t{piece_height} * piece_width>;

/// For each cell, the number that the states of a stage's inputs spell. Two rows go together.
void spell_inputs(const TreeStage& stage, int states, const CellPatch piece, Numbers& numbers) {
    const hn::ScalableTag<std::uint16_t> tag;
    const hn::Rebind<std::uint8_t, decltype(tag)> cell_tag;
    const auto base = hn::Set(tag, states);
    std::array<std::ptrdiff_t, 9> room{};
    const std::span offsets = std::span(room).first(stage.inputs.size());
    std::ranges::transform(stage.inputs, offsets.begin(), [&](CellOffset input) {
        return (input.dy * piece.in_stride) + input.dx;
    });
    for (int y = 0; y < piece.height; y += 2) {
        const std::uint8_t* const in = piece.in + (y * piece.in_stride);
        const std::uint8_t* const below = y + 1 < piece.height ? in + piece.in_stride : in;
        for (int x = 0; x < piece.width; x += hn::MaxLanes(tag)) {
            auto upper = hn::Zero(tag);
            auto lower = hn::Zero(tag);
            for (const std::ptrdiff_t offset : offsets) {
                upper = hn::Add(hn::Mul(upper, base),
                                hn::PromoteTo(tag, hn::LoadU(cell_tag, in + x + offset)));
                lower = hn::Add(hn::Mul(lower, base),
                                hn::PromoteTo(tag, hn::LoadU(cell_tag, below + x + offset)));
            }
            hn::Store(upper, tag, &numbers[(y * piece_width) + x]);
            hn::Store(lower, tag, &numbers[((y + 1) * piece_width) + x]);
        }
    }
}

/// Takes cells through the stages, four at a time. Plain loads do that faster than a gather.
/// A `known_stages` that is not 0 keeps the tables' addresses in registers.
template <std::size_t known_stages>
void look_up(const StagedTree& tree, const Numbers* numbers, const CellPatch piece) {
    constexpr int together = 4;
    const std::size_t last = (known_stages != 0 ? known_stages : tree.stages.size()) - 1;
    std::array<const std::uint32_t*, 9> tables{};
    for (std::size_t stage = 0; stage < last; ++stage) {
        tables[stage] = tree.stages[stage].next.data();
    }
    const std::uint8_t* const results = tree.results.data();
    for (int x = 0; x < piece.width; x += together) {
        std::uint8_t* out = piece.out + x;
        for (int at = x; at < piece.height * piece_width;
             at += piece_width, out += piece.out_stride) {
            std::array<std::size_t, together> nodes{};
#pragma GCC unroll 2
            for (std::size_t stage = 0; stage < last; ++stage) {
#pragma GCC unroll 4
                for (int i = 0; i < together; ++i) {
                    nodes[i] = tables[stage][nodes[i] + numbers[stage][at + i]];
                }
            }
#pragma GCC unroll 4
            for (int i = 0; i < together; ++i) {
                out[i] = results[nodes[i] + numbers[last][at + i]];
            }
        }
    }
}

void step_piece(const StagedTree& tree, const CellPatch& piece) {
    HWY_ALIGN std::array<Numbers, 9> numbers;
    for (std::size_t stage = 0; stage < tree.stages.size(); ++stage) {
        spell_inputs(tree.stages[stage], tree.states, piece, numbers[stage]);
    }
    constexpr std::array by_stages = {look_up<0>, look_up<1>, look_up<2>, look_up<3>};
    by_stages[tree.stages.size() < by_stages.size() ? tree.stages.size() : 0](tree, numbers.data(),
                                                                              piece);
}

} // namespace

void step_live_table(const LiveTable& table, const CellPatch& patch) {
    (table.is_history ? step_by_live_table<true> : step_by_live_table<false>)(table, patch);
}

void step_staged_tree(const StagedTree& tree, const CellPatch& patch) {
    for (int y = 0; y < patch.height; y += piece_height) {
        for (int x = 0; x < patch.width; x += piece_width) {
            CellPatch piece = patch;
            piece.in += (y * patch.in_stride) + x;
            piece.out += (y * patch.out_stride) + x;
            piece.width = std::min(patch.width - x, piece_width);
            piece.height = std::min(patch.height - y, piece_height);
            step_piece(tree, piece);
        }
    }
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vivace::detail {

void step_cells(const LiveTable& table, const CellPatch& patch) {
    VIVACE_DISPATCH(step_live_table)(table, patch);
}

void step_cells(const StagedTree& tree, const CellPatch& patch) {
    VIVACE_DISPATCH(step_staged_tree)(tree, patch);
}

} // namespace vivace::detail
#endif
