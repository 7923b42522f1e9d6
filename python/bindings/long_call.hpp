/// Library calls that let other Python threads run, and that answer Ctrl-C.
///
/// The library polls a callback on the caller's thread. Now and then that callback takes the GIL
/// back, to run Python's signal handlers and the user's `progress`. If either raises, the library
/// is told to cancel, and the exception is raised again once it has returned with its data whole.
#pragma once

#include <chrono>
#include <exception>

#include "bindings.hpp"
#include "core/system/limits.hpp"

namespace vivace::python {

/// The GIL is released while one of these lives.
class LongCall {
public:
    /// `progress` is None, or takes (done, total).
    explicit LongCall(nb::handle progress = Py_None);
    LongCall(const LongCall&) = delete;
    LongCall(LongCall&&) = delete;
    LongCall& operator=(const LongCall&) = delete;
    LongCall& operator=(LongCall&&) = delete;
    ~LongCall();

    ProgressCallback callback() {
        return [this](const Progress& progress) { return poll(&progress); };
    }

    void rethrow_if_cancelled() const;

private:
    /// `progress` is null where the library is too deep in its work to know it.
    bool poll(const Progress* progress);
    void take_gil() const;

    nb::handle progress_;
    PyThreadState* thread_;
    std::chrono::steady_clock::time_point next_poll_;
    std::exception_ptr raised_;
    detail::StopHook hook_{[this] {
        poll(nullptr);
        rethrow_if_cancelled();
    }};
};

/// Returns `work(callback)`, unless Python raised meanwhile.
template <class Work>
auto interruptibly(nb::handle progress, const Work& work) {
    LongCall call(progress);
    try {
        auto result = work(call.callback());
        call.rethrow_if_cancelled();
        return result;
    } catch (const Error&) {
        call.rethrow_if_cancelled();
        throw;
    }
}

/// For bound functions that take and return no Python object.
using WithoutGil = nb::call_guard<LongCall>;

} // namespace vivace::python
