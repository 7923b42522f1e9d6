#include "engine/matrix/trajectory.hpp"

#include <algorithm>

#include "core/system/memory.hpp"
#include "engine/matrix/stack.hpp"
#include "engine/stepper.hpp"

namespace vivace {
namespace detail {
namespace {

std::vector<std::uint8_t> frames_of(const Stack& boards, const StepOptions& options,
                                    std::int64_t every) {
    const auto rows = static_cast<std::size_t>(boards.first.height());
    const auto columns = static_cast<std::size_t>(boards.first.width());
    const Integer each = count_frames(options, every) * rows * columns;
    check_trajectory_fits(each * boards.count);
    std::vector<std::uint8_t> frames((each * boards.count).to_int64());
    const StackView<std::uint8_t> first_frames{
        {frames.data(), rows, columns}, boards.count, static_cast<std::ptrdiff_t>(each.to_int64())};
    record_trajectory(boards, Stack::of(erase_type(first_frames)),
                      static_cast<std::ptrdiff_t>(rows * columns), options, every);
    return frames;
}

} // namespace

Integer count_frames(const StepOptions& options, const Integer& every) {
    check_generations(options.generations);
    if (every < 1) {
        throw Error("the `every` option is " + every.to_string() + ", but must be at least 1");
    }
    return (options.generations / every) + 1;
}

void check_trajectory_fits(const Integer& bytes) {
    check_machine_holds("this trajectory", bytes.to_double(),
                        "ask for fewer generations, or raise the `every` option");
}

void record_trajectory(const Stack& boards, const Stack& first_frames, std::ptrdiff_t frame_stride,
                       const StepOptions& options, const Integer& every) {
    if (is_counted(options)) {
        throw Error("a trajectory takes no populations or activity; count the cells of its frames");
    }
    check_options(options, boards.count);
    const Integer stops = count_frames(options, every) - 1;
    step_stack(boards, first_frames, options,
               {stops == 0 ? 0 : every, stops.to_int64(), frame_stride});
}

std::vector<std::uint8_t> trajectory(const RawStack& boards, const StepOptions& options,
                                     std::int64_t every) {
    return frames_of(Stack::of(boards), options, every);
}

} // namespace detail

std::vector<std::vector<std::vector<int>>> trajectory(const std::vector<std::vector<int>>& board,
                                                      const StepOptions& options,
                                                      std::int64_t every) {
    std::vector<std::vector<int>> start = board;
    const detail::Matrix matrix(start);
    const Integer count = detail::count_frames(options, every);
    constexpr int vector_bytes = sizeof(std::vector<int>);
    const Integer row_bytes = vector_bytes + (matrix.width() * (sizeof(int) + 1));
    detail::check_trajectory_fits(count * (vector_bytes + (row_bytes * matrix.height())));
    const std::vector<std::uint8_t> cells = detail::frames_of({matrix}, options, every);
    std::vector frames(count.to_int64(), board);
    const std::uint8_t* next = cells.data();
    for (auto& frame : frames) {
        for (std::vector<int>& row : frame) {
            std::copy_n(next, row.size(), row.begin());
            next += row.size();
        }
    }
    return frames;
}

} // namespace vivace
