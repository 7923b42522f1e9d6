// Boards in Python's memory. The buffer protocol gives any stride without a copy, and needs no
// NumPy.
#include "core/system/memory.hpp"
#include "engine/matrix/matrix.hpp"
#include "engine/matrix/stack.hpp"
#include "job/options/values.hpp"
#include "long_call.hpp"
#include "pattern/cells.hpp"

namespace vivace::python {
namespace {

/// Keeps an array alive and at its size. The package has checked its type and dimensions.
class Buffer {
public:
    Buffer(nb::handle array, int access) {
        if (PyObject_GetBuffer(array.ptr(), &view_, access) != 0) {
            throw nb::python_error();
        }
    }
    Buffer(const Buffer&) = delete;
    Buffer(Buffer&&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    Buffer& operator=(Buffer&&) = delete;
    ~Buffer() { PyBuffer_Release(&view_); }

    bool is_stack() const { return view_.ndim == 3; }

    /// The last two dimensions.
    detail::RawMatrix matrix() const {
        const int rows = view_.ndim - 2;
        const std::string_view signed_formats = "bhilqn";
        return {view_.buf,
                static_cast<std::size_t>(view_.shape[rows]),
                static_cast<std::size_t>(view_.shape[rows + 1]),
                view_.strides[rows],
                view_.strides[rows + 1],
                static_cast<std::size_t>(view_.itemsize),
                signed_formats.find_first_of(view_.format) != std::string_view::npos};
    }

    detail::RawStack stack() const {
        return is_stack() ? detail::RawStack{matrix(), static_cast<std::size_t>(view_.shape[0]),
                                             view_.strides[0]}
                          : detail::RawStack{matrix(), 1, 0};
    }

    std::span<std::int64_t> numbers() const {
        return {static_cast<std::int64_t*>(view_.buf), view_.len / sizeof(std::int64_t)};
    }

private:
    Py_buffer view_{};
};

void step_array(nb::handle array, const Integer& generations, const std::string& rule,
                const std::string& edges, int threads, nb::handle progress,
                nb::handle populations) {
    const Buffer boards(array, PyBUF_RECORDS);
    std::optional<Buffer> series;
    if (!populations.is_none()) {
        series.emplace(populations, PyBUF_CONTIG);
    }
    interruptibly(progress, [&](const ProgressCallback& callback) {
        const StepOptions options{generations, rule, edges_named(edges), threads, callback};
        if (series) {
            detail::step_stack(boards.stack(), options, series->numbers());
        } else if (boards.is_stack()) {
            detail::step_stack(boards.stack(), options);
        } else {
            detail::step(boards.matrix(), options);
        }
        return true;
    });
}

Pattern pattern_of_array(nb::handle array) {
    const Buffer board(array, PyBUF_RECORDS_RO);
    const LongCall call;
    const detail::Matrix matrix(board.matrix());
    Pattern pattern;
    pattern.set_grid({matrix.width(), matrix.height()});
    if (!matrix.empty()) {
        matrix.check_cells();
        detail::PatternAccess::set_cells(pattern, detail::Cells(matrix.packed()));
    }
    return pattern;
}

void check_matrix_fits(const Integer& width, const Integer& height, int cell_bytes) {
    const Integer bytes = std::max<Integer>(width, 1) * std::max<Integer>(height, 1) * cell_bytes;
    detail::check_machine_holds("a matrix of " + detail::abbreviated(width) + " x " +
                                    detail::abbreviated(height) + " cells",
                                bytes.to_double(), "give a smaller area=(x, y, width, height)");
}

void paint(const Pattern& pattern, const Integer& x, const Integer& y, nb::handle array) {
    const Buffer board(array, PyBUF_RECORDS);
    const LongCall call;
    const detail::Matrix matrix(board.matrix());
    if (!matrix.empty()) {
        const Rect area{x, y, matrix.width(), matrix.height()};
        matrix.assign(*detail::PatternAccess::cells(pattern).share_bitmap(area));
    }
}

} // namespace

void bind_arrays(nb::module_& module) {
    module.def("step", &step_array, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
               nb::arg().none(), nb::arg().none());
    module.def("from_array", &pattern_of_array);
    module.def("check_matrix_fits", &check_matrix_fits);
    module.def("paint", &paint);
}

} // namespace vivace::python
