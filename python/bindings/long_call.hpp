/// Library calls that let other Python threads run, and that answer Ctrl-C.
///
/// The library polls a callback on the caller's thread. Now and then that callback takes the GIL
/// back, to run Python's signal handlers and the user's `progress`. What either raises unwinds the
/// library, which leaves its data whole.
#pragma once

#include <chrono>
#include <exception>

#include "bindings.hpp"
#include "core/work.hpp"

namespace vivace::python {

/// The user's `progress`, which takes (done, total).
using Reporter = std::optional<nb::callable>;

/// The GIL is released while one of these lives. Jobs with no callback of their own stop with it.
class LongCall {
public:
    explicit LongCall(const Reporter& progress = {});
    LongCall(const LongCall&) = delete;
    LongCall& operator=(const LongCall&) = delete;
    /// Throws what Python raised, if the job has ended without.
    ~LongCall() noexcept(false);

    ProgressCallback callback() {
        return [this](const Progress& progress) { return poll(&progress); };
    }

private:
    /// `progress` is null where the library is too deep in its work to know it.
    bool poll(const Progress* progress);
    void take_gil() const;

    nb::handle progress_;
    int exceptions_before_ = std::uncaught_exceptions();
    PyThreadState* thread_;
    std::chrono::steady_clock::time_point next_poll_;
    detail::Work work_{[this](const Progress&) { return poll(nullptr); }};
};

/// Returns `work(callback)`, for a caller that needs the GIL again afterwards.
template <class Job>
auto interruptibly(const Reporter& progress, const Job& work) {
    LongCall call(progress);
    return work(call.callback());
}

/// For bound functions that take and return no Python object.
using WithoutGil = nb::call_guard<LongCall>;

} // namespace vivace::python
