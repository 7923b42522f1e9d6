/// The root runs the ordinary command, with its checkpoint and its report. To count soups it hands
/// out batches, of which every rank takes an equal part.

#include "commands/census.hpp"

#include <algorithm>
#include <chrono>
#include <exception>

#include "analysis/census/tally.hpp"
#include "band.hpp"
#include "commands.hpp"
#include "frame/interrupt.hpp"
#include "job/checkpoint/census_file.hpp"
#include "world.hpp"

namespace vivace::mpi {
namespace {

/// How the root announces the size of a batch, and how the others learn it. 0 ends the census.
std::uint64_t announce(std::uint64_t number) {
    return static_cast<std::uint64_t>(broadcast(static_cast<std::int64_t>(number)));
}

/// Only the root's options count, and only its result is whole.
Census count_batch(std::uint64_t soups, const CensusOptions& asked, std::int64_t longest_from,
                   int threads) {
    const std::uint64_t share = soups / rank_count();
    const std::uint64_t spare = soups % rank_count();
    const auto rank = static_cast<std::uint64_t>(my_rank());
    CensusOptions options =
        detail::parse_census(broadcast(detail::format_census({asked})), "the root's options")
            .options;
    options.first += (share * rank) + std::min(rank, spare);
    options.threads = threads;
    longest_from = broadcast(longest_from);
    Census result;
    together([&] {
        result = detail::count_soups(share + (rank < spare ? 1 : 0), options, longest_from);
    });

    if (is_root()) {
        for (int other = 1; other < rank_count(); ++other) {
            result += detail::parse_census(receive_text(other), "a rank's census").census;
        }
    } else {
        send_text(detail::format_census({options, result}), root);
    }
    // Only the root can save, so a signal to any rank becomes one to the root.
    if (on_any_rank(cli::interrupted()) && is_root()) {
        cli::interrupt();
    }
    return result;
}

/// Stands in for `count_soups` on the root.
class Dispatcher {
public:
    explicit Dispatcher(int threads) : threads_(threads) {}

    Census operator()(std::uint64_t soups, CensusOptions options, std::int64_t longest_from) {
        using namespace std::chrono_literals;
        Census total;
        do {
            const std::uint64_t batch = std::min(soups - total.soups, batch_size_);
            const auto begun = std::chrono::steady_clock::now();
            total += count_batch(announce(batch), options, longest_from, threads_);
            options.first += batch;
            longest_from = std::max(longest_from, detail::entry_to_longest(total));
            // Long batches even out slow soups, but cannot be interrupted.
            const auto taken = std::chrono::steady_clock::now() - begun;
            if (taken < 300ms && batch == batch_size_) {
                batch_size_ *= 2;
            } else if (taken > 900ms) {
                batch_size_ = std::max<std::uint64_t>(batch_size_ / 2, rank_count());
            }
        } while (total.soups < soups && options.progress({total.soups, soups}));
        return total;
    }

private:
    int threads_;
    std::uint64_t batch_size_ = rank_count();
};

} // namespace

void take_census(const cli::Arguments& arguments) {
    const int threads = resources_for(arguments).threads;
    const cli::InterruptGuard guard;
    std::exception_ptr failure;
    if (is_root()) {
        try {
            cli::run_census(arguments, Dispatcher(threads));
        } catch (const SharedError&) {
            throw;
        } catch (...) {
            failure = std::current_exception();
        }
        announce(0);
    } else {
        while (const std::uint64_t batch = announce(0)) {
            count_batch(batch, {}, 0, threads);
        }
    }
    together([&] {
        if (failure) {
            std::rethrow_exception(failure);
        }
    });
}

} // namespace vivace::mpi
