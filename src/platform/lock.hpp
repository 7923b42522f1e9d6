#pragma once

#include <filesystem>
#include <memory>

namespace vivace::platform {

/// A claim on the name of a file, against other processes, on other machines too. It ends with the
/// object or the process. The file itself may be replaced meanwhile, so what is locked is a hidden
/// `.NAME.lock` beside it; one that a killed process leaves is taken over by the next.
class Lock {
public:
    /// Null if another process has it. A file system without locks grants them all. Throws
    /// `std::system_error` if the folder cannot be written to.
    static std::unique_ptr<Lock> take(const std::filesystem::path& file);

    Lock() = default;
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    virtual ~Lock() = default;
};

} // namespace vivace::platform
