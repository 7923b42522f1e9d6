#include "kernel/compiler/machine_code.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "platform/executable.hpp"

namespace vivace::detail {
namespace {

/// Every neighbourhood, four bits apart. Taken in turns, its three triples make a run in which
/// every step meets them all.
class Examination {
public:
    explicit Examination(const Transition& transition) {
        for (unsigned cells = 0; cells < neighbourhood_count; ++cells) {
            const unsigned place = cells % 16 * 4;
            for (unsigned turn = 0; turn < 3; ++turn) {
                const unsigned turned =
                    ((cells * 0x201U) >> (9 - (3 * turn))) % neighbourhood_count;
                const std::uint64_t row =
                    (turned >> 8U) | ((turned >> 6U) & 2U) | ((turned >> 4U) & 4U);
                triples_[turn][cells / 16] |= row << place;
                answers_[turn][cells / 16] |= std::uint64_t{transition[turned]} << (place + 1);
            }
        }
    }

    /// The counts leave the loops by each of their exits, and go round them.
    bool is_passed_by(const Sweeps& sweeps, std::size_t lanes) const {
        for (std::size_t count = 1; count <= most_steps; ++count) {
            for (std::size_t start = 0; start < words; start += lanes) {
                if (!is_right(sweeps, lanes, count, start)) {
                    return false;
                }
            }
        }
        return true;
    }

private:
    static constexpr std::size_t words = neighbourhood_count / 16;
    static constexpr std::size_t most_steps = 5;
    struct alignas(64) Run : std::array<std::uint64_t, (most_steps + 2) * 8> {};

    bool is_right(const Sweeps& sweeps, std::size_t lanes, std::size_t count,
                  std::size_t start) const {
        std::array<Run, 3> lines{};
        Run ends{};
        for (std::size_t i = 0; i < (count + 2) * lanes; ++i) {
            const std::size_t step = i / lanes;
            const std::uint64_t row = triples_[step % 3][start + (i % lanes)];
            const std::array triple = {row << 1U, row, row >> 1U};
            for (std::size_t cell = 0; cell < triple.size(); ++cell) {
                lines[cell][i] = triple[cell];
                // The last step is the last to write the second end.
                ends[(((2 * cell) + (step == 0 ? 0 : 1)) * lanes) + (i % lanes)] = triple[cell];
            }
        }
        Run rows = lines[1];
        sweeps.rows(rows.data(), count);
        sweeps.lines(&lines[0][lanes], count, &lines[1][lanes], &lines[2][lanes], ends.data());
        std::uint64_t wrong = 0;
        for (std::size_t i = 0; i < count * lanes; ++i) {
            const std::uint64_t answer = answers_[i / lanes % 3][start + (i % lanes)];
            wrong |= (rows[lanes + i] ^ answer) | (lines[0][lanes + i] ^ answer);
        }
        return (wrong & 0x2222222222222222U) == 0;
    }

    std::array<std::array<std::uint64_t, words>, 3> triples_{};
    std::array<std::array<std::uint64_t, words>, 3> answers_{};
};

} // namespace

Sweeps make_sweeps(const GateList& list, const Transition& transition, Simd simd) {
    std::vector<std::uint8_t> code = assemble(list, SweepKind::rows, simd);
    const std::size_t lines_start = (code.size() + 63) / 64 * 64;
    code.resize(lines_start);
    std::ranges::copy(assemble(list, SweepKind::lines, simd), std::back_inserter(code));
    const std::shared_ptr<void> memory = platform::make_executable(code);
    if (!memory) {
        return {};
    }
    auto* const start = static_cast<std::uint8_t*>(memory.get());
    const Sweeps sweeps{reinterpret_cast<Sweeps::Rows>(start),
                        reinterpret_cast<Sweeps::Lines>(start + lines_start), memory};
    return Examination(transition).is_passed_by(sweeps, words_per_vector(simd)) ? sweeps : Sweeps{};
}

} // namespace vivace::detail
