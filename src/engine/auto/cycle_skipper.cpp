#include "engine/auto/cycle_skipper.hpp"

#include "engine/cycle_finder.hpp"

namespace vivace::detail {
namespace {

class CycleSkipper final : public Stepper {
public:
    explicit CycleSkipper(std::unique_ptr<Stepper> inner)
        : inner_(std::move(inner)), next_sample_(inner_->generation() + sample_interval) {}

    Engine engine() const override { return inner_->engine(); }
    Integer generation() const override { return inner_->generation() + skipped_; }
    Cells cells() override { return inner_->cells(); }
    Integer population() override { return inner_->population(); }
    std::optional<Rect> bounds() override { return inner_->bounds(); }
    std::uint64_t fingerprint() override { return inner_->fingerprint(); }
    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        inner_->draw(viewport, pixels);
    }

    void advance_to(const Integer& target, const Poll& poll) override {
        bool stopped = false;
        const Poll inner_poll = [&](const Integer& reached) {
            stopped = stopped || !poll(reached + skipped_);
            return !stopped;
        };
        while (!period_ && next_sample_ <= target) {
            inner_->advance_to(next_sample_, inner_poll);
            if (inner_->generation() == next_sample_) {
                sample(target - next_sample_);
            }
            if (stopped) {
                return;
            }
        }
        if (period_) {
            skipped_ += (target - generation()) / *period_ * *period_;
        }
        inner_->advance_to(target - skipped_, inner_poll);
    }

private:
    // Even, so that a skip keeps the parity that B0 rules need; a multiple of the usual periods; and
    // long enough to make fingerprints cheap.
    static constexpr int sample_interval = 120;

    struct Suspicion {
        Cells cells;
        Integer since;
    };

    void sample(const Integer& generations_left) {
        const Integer now = next_sample_;
        next_sample_ = now + sample_interval;
        if (suspicion_) {
            if (inner_->cells() == suspicion_->cells) {
                period_ = now - suspicion_->since;
            }
            suspicion_.reset();
            finder_.reset();
        } else if (const auto samples = finder_.observe(inner_->fingerprint())) {
            const Integer period = Integer(*samples) * sample_interval;
            if (generations_left >= 2 * period) {
                suspicion_ = {inner_->cells(), now};
                next_sample_ = now + period;
            }
        }
    }

    std::unique_ptr<Stepper> inner_;
    CycleFinder finder_;
    Integer next_sample_;
    std::optional<Suspicion> suspicion_;
    std::optional<Integer> period_;
    Integer skipped_;
};

} // namespace

std::unique_ptr<Stepper> skip_cycles(std::unique_ptr<Stepper> inner) {
    return std::make_unique<CycleSkipper>(std::move(inner));
}

} // namespace vivace::detail
