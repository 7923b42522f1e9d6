#pragma once

#include <stdexcept>

namespace vivace {

/// What the library throws. The message is one line that names the place, the cause and the fix.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The job needs more memory than it was allowed. A `Universe` that throws this stays whole.
class MemoryError : public Error {
public:
    using Error::Error;
};

/// A progress callback cancelled a call that has no other way to say so.
class Cancelled : public Error {
public:
    using Error::Error;
};

} // namespace vivace
