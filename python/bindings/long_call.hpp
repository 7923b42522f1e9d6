/// Library calls that let other Python threads run, and that answer Ctrl-C.
///
/// The library polls a callback on the caller's thread. Now and then that callback takes the GIL
/// back, to run Python's signal handlers and the user's `progress`. What either raises unwinds the
/// library, which leaves its data whole.
#pragma once

#include <chrono>

#include "bindings.hpp"
#include "core/work.hpp"

namespace vivace::python {

/// The GIL is released while one of these lives.
class LongCall {
public:
    /// `progress` is None, or takes (done, total).
    explicit LongCall(nb::handle progress = Py_None);
    LongCall(const LongCall&) = delete;
    LongCall& operator=(const LongCall&) = delete;
    ~LongCall();

    ProgressCallback callback() {
        return [this](const Progress& progress) { return poll(&progress); };
    }

    void throw_if_raised() const { work_.throw_if_stopped(); }

private:
    /// `progress` is null where the library is too deep in its work to know it.
    bool poll(const Progress* progress);
    void take_gil() const;

    nb::handle progress_;
    PyThreadState* thread_;
    std::chrono::steady_clock::time_point next_poll_;
    detail::Work work_{[this](const Progress&) { return poll(nullptr); }};
};

/// Returns `work(callback)`, unless Python raised meanwhile.
template <class Job>
auto interruptibly(nb::handle progress, const Job& work) {
    LongCall call(progress);
    auto result = work(call.callback());
    call.throw_if_raised();
    return result;
}

/// For bound functions that take and return no Python object.
using WithoutGil = nb::call_guard<LongCall>;

} // namespace vivace::python
