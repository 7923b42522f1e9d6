#include "core/system/team.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "core/work.hpp"

namespace vivace::detail {

struct Team::Shared {
    std::vector<std::thread> workers;
    const std::function<void(int)>* job = nullptr; // Null tells the workers to leave.
    Work* current_work = nullptr;
    std::atomic<unsigned> jobs_started = 0;
    std::atomic<int> still_working = 0;
    std::atomic<int> sleepers = 0;
    std::mutex mutex;
    std::condition_variable changed;
    std::exception_ptr failure;

    template <class Condition>
    void wait_until(Condition is_met, bool is_caller) {
        // Waking a thread costs about as much as this, so spinning longer would gain little.
        constexpr std::chrono::microseconds spin_time{200};
        // Members of a busy team meet within microseconds, and a yield is late by about one.
        constexpr std::chrono::microseconds time_without_yielding{3};
        const auto start = std::chrono::steady_clock::now();
        while (!is_met()) {
            const auto waited = std::chrono::steady_clock::now() - start;
            if (waited > spin_time) {
                std::unique_lock lock(mutex);
                ++sleepers;
                while (is_caller && !changed.wait_for(lock, std::chrono::milliseconds(5), is_met)) {
                    lock.unlock();
                    is_stopping();
                    lock.lock();
                }
                changed.wait(lock, is_met);
                --sleepers;
                return;
            }
            if (waited > time_without_yielding) {
                std::this_thread::yield();
            }
        }
    }

    void wake_sleepers() {
        if (sleepers > 0) {
            const std::scoped_lock lock(mutex);
            changed.notify_all();
        }
    }

    void start(const std::function<void(int)>* next_job) {
        job = next_job;
        current_work = Work::current();
        still_working = static_cast<int>(workers.size());
        ++jobs_started;
        wake_sleepers();
    }

    void do_share(int member) {
        try {
            (*job)(member);
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (!failure) {
                failure = std::current_exception();
            }
        }
    }

    void work(int member) {
        for (unsigned jobs_done = 0;; ++jobs_done) {
            wait_until([&] { return jobs_started != jobs_done; }, false);
            if (job == nullptr) {
                return;
            }
            Work::current() = current_work;
            do_share(member);
            if (--still_working == 0) {
                wake_sleepers();
            }
        }
    }
};

Team::Team(int size) : shared_(std::make_unique<Shared>()) {
    shared_->workers.reserve(static_cast<std::size_t>(size));
    for (int member = 1; member < size; ++member) {
        try {
            shared_->workers.emplace_back(&Shared::work, shared_.get(), member);
        } catch (const std::exception&) {
            break;
        }
    }
}

Team::~Team() {
    shared_->start(nullptr);
    for (std::thread& worker : shared_->workers) {
        worker.join();
    }
}

int Team::size() const {
    return static_cast<int>(shared_->workers.size()) + 1;
}

void Team::run(const std::function<void(int)>& job) {
    if (shared_->workers.empty()) {
        job(0);
        return;
    }
    shared_->start(&job);
    shared_->do_share(0);
    shared_->wait_until([&] { return shared_->still_working == 0; }, true);
    if (shared_->failure) {
        std::rethrow_exception(std::exchange(shared_->failure, nullptr));
    }
}

} // namespace vivace::detail
