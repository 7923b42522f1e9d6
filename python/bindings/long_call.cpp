#include "long_call.hpp"

#include <thread>

namespace vivace::python {
namespace {

/// Taking the GIL from a busy thread costs 5 ms, so polling faster would slow the work.
constexpr std::chrono::milliseconds poll_interval{100};

} // namespace

LongCall::LongCall(const Reporter& progress)
    : progress_(progress ? progress->ptr() : nullptr), thread_(PyEval_SaveThread()),
      next_poll_(std::chrono::steady_clock::now() + poll_interval) {}

LongCall::~LongCall() noexcept(false) {
    take_gil();
    if (std::uncaught_exceptions() == exceptions_before_) {
        work_.throw_if_stopped();
    }
}

bool LongCall::poll(const Progress* progress) {
    if (std::chrono::steady_clock::now() < next_poll_) {
        return true;
    }
    // Python code may call the library, with the GIL held.
    const auto shield = detail::Work::unstoppable();
    take_gil();
    try {
        if (PyErr_CheckSignals() != 0) {
            throw nb::python_error();
        }
        if (progress != nullptr && progress_.is_valid()) {
            progress_(progress->done, progress->total);
        }
    } catch (const std::exception&) {
        work_.stop(std::current_exception());
    }
    thread_ = PyEval_SaveThread();
    next_poll_ = std::chrono::steady_clock::now() + poll_interval;
    work_.throw_if_stopped();
    return true;
}

void LongCall::take_gil() const {
    try {
        PyEval_RestoreThread(thread_);
    } catch (...) {
        // Python is exiting, and ends a daemon thread by unwinding it, which would abort the
        // process. Wait for the end instead, as Python itself does from 3.14.
        while (true) {
            std::this_thread::sleep_for(std::chrono::hours(1));
        }
    }
}

} // namespace vivace::python
