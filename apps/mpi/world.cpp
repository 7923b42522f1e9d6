#include "world.hpp"

#include <mpi.h>

#include "core/failure.hpp"
#include "frame/command.hpp"
#include "frame/console.hpp"
#include "frame/interrupt.hpp"

namespace vivace::mpi {
namespace {

constexpr int transfer_tag = 0;

} // namespace

Session::Session(int& argc, char**& argv) {
    // Engines start threads, but only this one calls MPI.
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
}

Session::~Session() {
    // A rank that ends with an error has the others killed, so the root must have had its say.
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
}

int my_rank() {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int rank_count() {
    int count = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return count;
}

int ranks_on_this_machine() {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    int count = 0;
    MPI_Comm_size(machine, &count);
    MPI_Comm_free(&machine);
    return count;
}

void together(const std::function<void()>& work) {
    std::int64_t status = 0;
    std::string message;
    try {
        work();
    } catch (const std::exception& error) {
        status = static_cast<std::int64_t>(cli::status_of(error));
        message = detail::message_of(error);
    }
    int witness = status == 0 ? rank_count() : my_rank();
    MPI_Allreduce(MPI_IN_PLACE, &witness, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (witness == rank_count()) {
        return;
    }
    message = broadcast(message, witness);
    switch (const auto shared = static_cast<cli::Status>(broadcast(status, witness))) {
    case cli::Status::usage:
        throw cli::UsageError(message);
    case cli::Status::failure:
        throw SharedError(message);
    default:
        throw cli::Ending(shared, message);
    }
}

void on_root(const std::function<void()>& work) {
    together(is_root() ? work : [] {});
}

void ending_all_on_failure(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        const bool is_shared = dynamic_cast<const SharedError*>(&error) != nullptr ||
                               dynamic_cast<const cli::UsageError*>(&error) != nullptr ||
                               dynamic_cast<const cli::Ending*>(&error) != nullptr;
        if (is_shared || rank_count() == 1) {
            throw;
        }
        cli::set_silent(false);
        cli::tell(detail::message_of(error));
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

std::string broadcast(std::string text, int from) {
    text.resize(broadcast(std::ssize(text), from));
    for_each_piece(std::span(text), [from](std::span<char> piece) {
        MPI_Bcast(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, from, MPI_COMM_WORLD);
    });
    return text;
}

std::int64_t broadcast(std::int64_t value, int from) {
    MPI_Bcast(&value, 1, MPI_INT64_T, from, MPI_COMM_WORLD);
    return value;
}

std::vector<std::int64_t> gather_words(std::span<const std::int64_t> mine) {
    std::vector<std::int64_t> all(mine.size() * rank_count());
    const auto count = static_cast<int>(mine.size());
    MPI_Allgather(mine.data(), count, MPI_INT64_T, all.data(), count, MPI_INT64_T, MPI_COMM_WORLD);
    return all;
}

bool on_any_rank(bool flag) {
    int any = flag ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    return any != 0;
}

void send(std::span<const std::byte> bytes, int to) {
    for_each_piece(bytes, [to](std::span<const std::byte> piece) {
        MPI_Send(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, to, transfer_tag,
                 MPI_COMM_WORLD);
    });
}

void receive(std::span<std::byte> bytes, int from) {
    for_each_piece(bytes, [from](std::span<std::byte> piece) {
        MPI_Recv(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, from, transfer_tag,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    });
}

void send_text(const std::string& text, int to) {
    const std::size_t size = text.size();
    send(std::as_bytes(std::span(&size, 1)), to);
    send(std::as_bytes(std::span(text)), to);
}

std::string receive_text(int from) {
    std::size_t size = 0;
    receive(std::as_writable_bytes(std::span(&size, 1)), from);
    std::string text(size, '\0');
    receive(std::as_writable_bytes(std::span(text)), from);
    return text;
}

} // namespace vivace::mpi
