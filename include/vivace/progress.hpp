#pragma once

#include <functional>

#include <vivace/integer.hpp>

namespace vivace {

/// How far a long call has come, in its own unit (generations, soups).
struct Progress {
    Integer done{};
    Integer total{};
};

/// Called several times a second, on the caller's thread. Return false to cancel.
/// It must not throw, nor use the object that is calling it.
using ProgressCallback = std::function<bool(const Progress&)>;

} // namespace vivace
