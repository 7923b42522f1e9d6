/// `step_rows`, driven by its caller: rows of any type go into a window (dense/row_window.hpp), and
/// come out as soon as it can give them without repeating most of its work.
#pragma once

#include <cstdint>
#include <optional>

#include <vivace/step.hpp>

#include "engine/dense/row_window.hpp"
#include "engine/matrix/matrix.hpp"

namespace vivace::detail {

class RowStepper {
public:
    /// Without a `height`, rows are wanted until `end_board`, and the edges must be dead.
    RowStepper(const StepOptions& options, std::optional<std::int64_t> height);

    /// As in `RowWindow`.
    std::optional<std::int64_t> wanted_row() const { return window_->wanted_row(); }
    /// `row` has one row. Throws `Error` if that has a bad cell, or another width than the first.
    void add_row(const Matrix& row);
    void end_board() { window_->end_board(); }
    void advance(const WriteRow& write, Work& work) { window_->advance(write, work); }
    bool is_done() const { return window_->is_done(); }

    std::int64_t width() const { return width_; }

private:
    void open_window(std::int64_t width);

    Setup setup_;
    Integer generations_;
    Edges edges_;
    std::int64_t width_ = 0;
    std::optional<std::int64_t> height_;
    std::optional<std::int64_t> first_row_;
    std::optional<RowWindow> window_; // Opened again when the first row gives the width.
};

} // namespace vivace::detail
