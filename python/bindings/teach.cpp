// `check` and `explain`.
#include <atomic>
#include <thread>

#include "long_call.hpp"
#include "teach/check/protocol.hpp"

namespace vivace::python {
namespace {

/// Raises an exception in this thread's Python code, again and again, while a call is overdue.
/// Python's own `signal` could do that only on the main thread, and not on Windows.
class Alarm {
public:
    explicit Alarm(nb::handle exception)
        : watcher_([this, exception] {
              while (!is_over_) {
                  std::this_thread::sleep_for(std::chrono::milliseconds(20));
                  // The GIL keeps the call from ending between the look and the raising.
                  const nb::gil_scoped_acquire gil;
                  if (deadline_ && Clock::now() > *deadline_) {
                      has_rung_ = true;
                      PyThreadState_SetAsyncExc(thread_, exception.ptr());
                  }
              }
          }) {}
    Alarm(const Alarm&) = delete;
    Alarm& operator=(const Alarm&) = delete;
    ~Alarm() {
        disarm();
        is_over_ = true;
        const nb::gil_scoped_release unlocked;
        watcher_.join();
    }

    void arm(double seconds) {
        has_rung_ = false;
        deadline_ = Clock::now() + std::chrono::duration<double>(seconds);
    }

    /// Returns whether it rang.
    bool disarm() {
        deadline_.reset();
        if (has_rung_) {
            PyThreadState_SetAsyncExc(thread_, nullptr);
        }
        return has_rung_;
    }

private:
    using Clock = std::chrono::steady_clock;

    unsigned long thread_ = PyThread_get_thread_ident();
    std::optional<std::chrono::time_point<Clock, std::chrono::duration<double>>> deadline_;
    bool has_rung_ = false;
    std::atomic<bool> is_over_ = false;
    std::thread watcher_;
};

CheckOptions check_options(const std::string& rule, const std::string& edges, double time_limit) {
    return {.rule = rule, .edges = edges_named(edges), .time_limit = time_limit};
}

nb::tuple fields_of(const CheckReport& report) {
    return nb::make_tuple(
        to_string(report.verdict), report.boards, report.board, report.expected, report.got,
        unless_empty(std::string(report.mistake ? to_string(*report.mistake) : "")),
        unless_empty(report.rule ? report.rule->to_string() : ""), unless_empty(report.hint),
        report.message.empty() ? nb::object(nb::none()) : text_of(report.message),
        report.to_string());
}

/// `answer` goes from a board in JSON to a harness's report.
nb::tuple check_function(nb::handle answer, const std::string& source, nb::handle time_up,
                         const CheckOptions& options) {
    Alarm alarm(time_up);
    const auto answer_to = [&](const teach::Board& board, double seconds) {
        std::string report;
        alarm.arm(seconds);
        try {
            report = nb::cast<std::string>(answer(teach::to_json(board)));
        } catch (const nb::python_error& error) {
            if (!error.matches(time_up)) {
                throw;
            }
        }
        return alarm.disarm() ? teach::timed_out_after(seconds)
                              : teach::read_harness_report(report);
    };
    const auto run = [&](std::span<const teach::Board> boards, double seconds,
                         const std::function<bool(teach::Answer)>& take) {
        while (!boards.empty() && take(answer_to(boards.front(), seconds))) {
            boards = boards.subspan(1);
        }
    };
    return fields_of(teach::judge({run, source}, options));
}

nb::tuple check_source_file(const nb::bytes& name, const CheckOptions& options) {
    const std::string file(view_of(name));
    return fields_of(interruptibly(
        {}, [&](const ProgressCallback& /*poll*/) { return check_file(file, options); }));
}

} // namespace

void bind_teach(nb::module_& module) {
    const nb::class_<CheckOptions> options_class(module, "CheckOptions");
    module.def("python_harness", &teach::python_harness);
    module.def("check_options", &check_options);
    module.def("check_function", &check_function);
    module.def("check_file", &check_source_file);
    nb::class_<Explanation>(module, "Explanation")
        .def("area", [](const Explanation& self) { return self.area; })
        .def("board", [](const Explanation& self) { return self.board; })
        .def("neighbours", [](const Explanation& self) { return self.neighbours; })
        .def("two_bit", [](const Explanation& self) { return self.two_bit; })
        .def("next", [](const Explanation& self) { return self.next; })
        .def("fates",
             [](const Explanation& self) {
                 std::vector<std::vector<std::string_view>> names;
                 for (const auto& row : self.fates) {
                     std::ranges::transform(row, std::back_inserter(names.emplace_back()),
                                            [](Fate fate) { return to_string(fate); });
                 }
                 return names;
             })
        .def("reason", &Explanation::reason)
        .def("text", [](const Explanation& self) { return self.to_string(); })
        .def("svg", &Explanation::to_svg);
    module.def(
        "explain",
        [](const Pattern& pattern, const std::optional<Rect>& area) {
            return explain(pattern, area);
        },
        WithoutGil());
}

} // namespace vivace::python
