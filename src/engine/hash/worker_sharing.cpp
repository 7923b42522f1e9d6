// How workers pass work to each other. An offer is only a hint: the one who makes it still goes
// through its whole list, and computes whatever is unclaimed when it gets there.
#include <algorithm>
#include <chrono>
#include <limits>
#include <thread>

#include <hwy/cache_control.h>

#include "engine/hash/worker.hpp"

namespace vivace::detail {
namespace {

/// Handing over costs about as much as a few tiles, so less than that is not offered.
bool worth_offering(std::size_t count, Level level) {
    constexpr std::size_t fewest_tiles = 4;
    return count >= (level == tile_level ? fewest_tiles : 1);
}

} // namespace

void Worker::help() {
    // Some patterns have too little to share, and then a helper should not keep a core busy.
    constexpr unsigned refusals_before_a_nap = 32;
    constexpr std::chrono::microseconds nap{200};
    unsigned refusals = 0;
    while (!shared_.stop.load(std::memory_order_relaxed)) {
        if (!frames_.empty()) {
            refusals = 0;
            move();
            continue;
        }
        if (++refusals > refusals_before_a_nap) {
            std::this_thread::sleep_for(nap);
        }
        ask_for_work(nullptr);
    }
}

bool Worker::others_have_finished(const Frame& frame) const {
    return std::all_of(stack_.begin() + frame.missing, stack_.begin() + frame.batch,
                       [&](NodeId id) {
                           return heap_.result(id).load(std::memory_order_acquire) < result_claimed;
                       });
}

/// The highest level makes the largest offer.
void Worker::offer_work() {
    constexpr std::size_t frames_searched = 48;
    for (std::size_t i = frames_.size() - std::min(frames_.size(), frames_searched);
         i < frames_.size(); ++i) {
        Frame& frame = frames_[i];
        if (frame.next_missing < frame.offered) {
            const std::size_t left = frame.offered - frame.next_missing;
            if (offer(frame, i + 1 == frames_.size() ? (left + 1) / 2 : left / 2)) {
                return;
            }
        }
    }
}

bool Worker::offer(Frame& frame, std::size_t kept) {
    const std::size_t count = std::min(frame.offered - frame.next_missing - kept, Inbox::capacity);
    if (!worth_offering(count, frame.level)) {
        return false;
    }
    for (const auto& other : shared_.workers) {
        Inbox& inbox = other->inbox_;
        Level limit = inbox.wanted_below.load(std::memory_order_relaxed);
        if (frame.level < limit && inbox.wanted_below.compare_exchange_strong(limit, 0)) {
            --shared_.idle_workers;
            inbox.level = frame.level;
            inbox.span = frame.span;
            inbox.count = static_cast<std::uint32_t>(count);
            // Reversed, so that the two workers start far apart and meet in the middle.
            std::reverse_copy(&stack_[frame.offered - count], &stack_[frame.offered],
                              inbox.ids.begin());
            inbox.full.store(true, std::memory_order_release);
            frame.offered -= count;
            return true;
        }
    }
    return false;
}

/// Returns after a short while, or sooner with a new frame or when the wait is over.
void Worker::ask_for_work(const Frame* waiting) {
    constexpr unsigned patience = 256;
    inbox_.wanted_below =
        waiting != nullptr ? waiting->level + 1 : std::numeric_limits<Level>::max();
    ++shared_.idle_workers;
    unsigned spins = 0;
    while (!inbox_.full.load(std::memory_order_relaxed) &&
           !shared_.stop.load(std::memory_order_relaxed) &&
           (waiting == nullptr || !others_have_finished(*waiting))) {
        if (++spins == patience) {
            std::this_thread::yield();
            break;
        }
        hwy::Pause();
    }
    effort_ += spins;
    if (inbox_.wanted_below.exchange(0) != 0) {
        --shared_.idle_workers;
        return;
    }
    for (spins = 1; !inbox_.full.load(std::memory_order_acquire); ++spins) {
        spins % patience == 0 ? std::this_thread::yield() : hwy::Pause();
    }
    const std::size_t list = top_;
    call(inbox_.level, inbox_.span, list, inbox_.count);
    frames_.back().for_another = true;
    std::copy_n(inbox_.ids.begin(), inbox_.count, &stack_[list]);
    inbox_.full.store(false, std::memory_order_relaxed);
}

} // namespace vivace::detail
