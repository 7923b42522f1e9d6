/// The ranks as a team. Every rank must make these calls, in the same order, unless one says not.
///
/// An error must end all ranks with one message, and none may be left waiting. So whatever can fail
/// on some ranks only runs inside `together`, which makes it fail on all.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <vivace/error.hpp>

namespace vivace::mpi {

/// The rank that reads small inputs, prints, and renames files.
constexpr int root = 0;

/// An error that every rank has thrown.
class SharedError : public Error {
public:
    using Error::Error;
};

/// Starts and ends MPI.
class Session {
public:
    Session(int& argc, char**& argv);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();
};

/// These three involve no other rank.
int my_rank();
int rank_count();
inline bool is_root() {
    return my_rank() == root;
}

int ranks_on_this_machine();

/// Runs `work`, which must not wait for other ranks. If it throws anywhere, every rank throws the
/// lowest rank's failure, as a `UsageError`, an `Ending` or else a `SharedError`.
void together(const std::function<void()>& work);
/// Likewise, but only the root has work.
void on_root(const std::function<void()>& work);

/// Runs `work`. If it throws something that the other ranks have not, and they may be waiting for
/// this one, prints it and aborts them all.
void ending_all_on_failure(const std::function<void()>& work);

/// The value that rank `from` passed.
std::string broadcast(std::string text, int from = root);
std::int64_t broadcast(std::int64_t value, int from = root);

/// Every rank's value, in the order of the ranks.
std::vector<std::int64_t> gather_words(std::span<const std::int64_t> mine);
bool on_any_rank(bool flag);

/// Between two ranks, and of any size: they go in pieces.
void send(std::span<const std::byte> bytes, int to);
void receive(std::span<std::byte> bytes, int from);
void send_text(const std::string& text, int to);
std::string receive_text(int from);

/// Calls `use(piece)` for pieces of `bytes` that are small enough for MPI, which counts in `int`.
template <class Byte, class Use>
void for_each_piece(std::span<Byte> bytes, Use use) {
    constexpr std::size_t largest = std::size_t{1} << 30U;
    for (std::size_t at = 0; at < bytes.size(); at += largest) {
        use(bytes.subspan(at, std::min(largest, bytes.size() - at)));
    }
}

} // namespace vivace::mpi
