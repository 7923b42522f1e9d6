// Boards in Python's memory. The buffer protocol gives any stride without a copy, and needs no
// NumPy.
#include <nanobind/ndarray.h>

#include "core/rule/two_state.hpp"
#include "core/system/memory.hpp"
#include "engine/matrix/matrix.hpp"
#include "engine/matrix/rows.hpp"
#include "engine/matrix/trajectory.hpp"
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
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { PyBuffer_Release(&view_); }

    /// The last two dimensions.
    detail::RawMatrix matrix() const {
        const int rows = view_.ndim - 2;
        const std::string_view format = view_.format;
        return {view_.buf,
                static_cast<std::size_t>(view_.shape[rows]),
                static_cast<std::size_t>(view_.shape[rows + 1]),
                view_.strides[rows],
                view_.strides[rows + 1],
                static_cast<std::size_t>(view_.itemsize),
                format.find_first_of("bhilqn") != std::string_view::npos,
                format.ends_with('?')};
    }

    /// Along the first dimension, if there are more than two.
    detail::RawStack stack() const {
        return view_.ndim == 2 ? detail::RawStack{matrix()}
                               : detail::RawStack{
                                     matrix(), static_cast<std::size_t>(view_.shape[0]), stride(0)};
    }

    std::ptrdiff_t stride(int dimension) const { return view_.strides[dimension]; }

    std::span<std::int64_t> numbers() const {
        return {static_cast<std::int64_t*>(view_.buf), view_.len / sizeof(std::int64_t)};
    }

private:
    Py_buffer view_{};
};

/// A NumPy array on the memory of a DLPack capsule, and whether its uint16s stand for bfloat16s.
/// NumPy's own import lacks those, and gives a read-only array in most versions.
nb::tuple from_dlpack(const nb::ndarray<>& tensor) {
    using Code = nb::dlpack::dtype_code;
    const auto code = static_cast<Code>(tensor.dtype().code);
    const bool is_bfloat = code == Code::Bfloat && tensor.dtype().bits == 16;
    if (!is_bfloat && code > Code::Float && code != Code::Bool) {
        throw nb::type_error(
            "the tensor's cells must be bools, integers or floats of 16 bits or more");
    }
    const std::vector<std::size_t> shape(tensor.shape_ptr(), tensor.shape_ptr() + tensor.ndim());
    const nb::capsule owner(new nb::ndarray<>(tensor),
                            [](void* held) noexcept { delete static_cast<nb::ndarray<>*>(held); });
    const nb::ndarray<nb::numpy> array(tensor.data(), shape.size(), shape.data(), owner,
                                       tensor.stride_ptr(),
                                       is_bfloat ? nb::dtype<std::uint16_t>() : tensor.dtype());
    return nb::make_tuple(array, is_bfloat);
}

/// Reading a rule takes longer than stepping a small board, and loops give the same one each time.
Rule read_rule(const std::string& text) {
    static std::pair<std::string, Rule> last{"B3/S23", {}}; // Guarded by the GIL.
    if (text != last.first ||
        !detail::TwoStateRule::takes(last.second)) { // Any other may be from a file.
        last = {text, interruptibly({}, [&](const ProgressCallback&) { return Rule(text); })};
    }
    return last.second;
}

/// `choices` is None for the first of `rules` on every board, or has an index for each board.
StepOptions step_options(const Integer& generations, const std::vector<std::string>& rules,
                         const std::optional<std::vector<std::size_t>>& choices,
                         const std::string& edges, int threads,
                         const std::optional<RandomUpdates>& random, const Integer& start) {
    std::vector<Rule> parsed(rules.size());
    std::ranges::transform(rules, parsed.begin(), read_rule);
    StepOptions options{generations, choices ? Rule() : parsed.at(0), edges_named(edges), threads};
    options.random = random.value_or(RandomUpdates());
    options.start = start;
    for (const std::size_t choice : choices.value_or(std::vector<std::size_t>())) {
        options.rules.push_back(parsed.at(choice));
    }
    return options;
}

int most_states(const StepOptions& options) {
    return options.rules.empty() ? options.rule.states()
                                 : std::ranges::max(options.rules, {}, &Rule::states).states();
}

void step_array(nb::handle array, nb::handle out_array, StepOptions options,
                const Reporter& progress, const std::optional<nb::object>& populations,
                const std::optional<nb::object>& activity) {
    const Buffer boards(array, PyBUF_RECORDS_RO);
    const Buffer out(out_array, PyBUF_RECORDS);
    std::array<std::optional<Buffer>, 2> series;
    if (populations) {
        options.populations = series[0].emplace(*populations, PyBUF_CONTIG).numbers();
    }
    if (activity) {
        options.activity = series[1].emplace(*activity, PyBUF_CONTIG).numbers();
    }
    LongCall call(progress);
    options.progress = call.callback();
    detail::step(boards.stack(), out.stack(), options);
}

/// `frames` is (boards, frames, height, width).
void record_frames(nb::handle array, nb::handle frames, StepOptions options, const Integer& every,
                   const Reporter& progress) {
    const Buffer boards(array, PyBUF_RECORDS_RO);
    const Buffer out(frames, PyBUF_RECORDS);
    LongCall call(progress);
    options.progress = call.callback();
    detail::record_trajectory(detail::Stack::of(boards.stack()), detail::Stack::of(out.stack()),
                              out.stride(1), options, every);
}

/// `row` is (1, width).
void add_row(detail::RowStepper& stepper, nb::handle row) {
    const Buffer cells(row, PyBUF_RECORDS_RO);
    stepper.add_row(detail::Matrix(cells.matrix()));
}

/// The new rows, at a byte for each cell.
nb::list advance_rows(detail::RowStepper& stepper) {
    std::vector<std::vector<std::uint8_t>> rows;
    const auto keep = [&](std::span<const detail::Word> cells) {
        std::vector<std::uint8_t>& row = rows.emplace_back(stepper.width());
        detail::Matrix(
            detail::erase_type(MatrixView<std::uint8_t>{row.data(), 1, row.size()}).first)
            .unpack(0, cells.data());
    };
    interruptibly({}, [&](const ProgressCallback& callback) {
        detail::Work work(callback);
        stepper.advance(keep, work);
    });
    nb::list list;
    for (std::vector<std::uint8_t>& row : rows) {
        list.append(nb::bytearray(row.data(), row.size()));
        row = std::vector<std::uint8_t>();
    }
    return list;
}

/// Under the rule of `model`.
Pattern pattern_of_array(nb::handle array, const Pattern& model) {
    const Buffer board(array, PyBUF_RECORDS_RO);
    const LongCall call;
    const detail::Matrix matrix(board.matrix());
    Pattern pattern;
    pattern.set_rule(model.rule());
    pattern.set_grid({matrix.width(), matrix.height()});
    if (!matrix.empty()) {
        const detail::Stack given{matrix};
        given.in_memory_order(given).check_cells(pattern.rule().states(), given);
        detail::PatternAccess::set_cells(pattern, matrix.cells(pattern.rule().states()));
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
        matrix.assign(detail::PatternAccess::cells(pattern), x, y);
    }
}

} // namespace

void bind_arrays(nb::module_& module) {
    nb::class_<StepOptions>(module, "StepOptions").def("states", &most_states);
    module.def("step_options", &step_options);
    module.def("step", &step_array);
    module.def("from_dlpack", &from_dlpack);
    module.def("count_frames", &detail::count_frames);
    module.def("check_trajectory_fits", &detail::check_trajectory_fits);
    module.def("record_frames", &record_frames);
    nb::class_<detail::RowStepper>(module, "RowStepper")
        .def(nb::init<const StepOptions&, std::optional<std::int64_t>>())
        .def("wanted_row", &detail::RowStepper::wanted_row)
        .def("add_row", &add_row)
        .def("end_board", &detail::RowStepper::end_board)
        .def("advance", &advance_rows)
        .def("is_done", &detail::RowStepper::is_done);
    module.def("from_array", &pattern_of_array);
    module.def("check_matrix_fits", &check_matrix_fits);
    module.def("paint", &paint);
}

} // namespace vivace::python
