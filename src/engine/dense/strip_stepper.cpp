#include "engine/dense/strip_stepper.hpp"

#include <algorithm>
#include <atomic>

namespace vivace::detail {

StripStepper::StripStepper(const BoardShape& shape, const PassPlan& plan, Team& team)
    : shape_(shape), window_words_(plan.layout.width / word_bits), team_(&team) {
    const Split words(static_cast<std::int64_t>(words_for(shape.width)), plan.strips);
    for (std::int64_t index = 0; index < plan.strips; ++index) {
        const std::int64_t own_left = words.start(index) * word_bits;
        const std::int64_t own_right = std::min(words.start(index + 1) * word_bits, shape.width);
        // At a dead edge the window must end where the board does.
        const std::int64_t left = shape.wraps_x
                                      ? own_left - strip_margin
                                      : std::clamp<std::int64_t>(own_left - strip_margin, 0,
                                                                 shape.width - plan.layout.width);
        Strip& strip = strips_.emplace_back(Strip{
            words.start(index), words.start(index + 1), left,
            static_cast<std::int64_t>(words_for(own_left - left)), (own_right - left) / word_bits});
        strip.margins.resize(shape.height * (window_words_ - strip.end_inner + strip.first_inner));
    }
    const Beyond beyond = shape.wraps_y ? Beyond::own_far_edge : Beyond::dead;
    for (int member = 0; member < team.size(); ++member) {
        windows_.push_back({Bitmap(plan.layout.width, shape.height), Slicer(plan.layout),
                            Slab(plan.layout, shape.height, plan.depth, beyond, beyond)});
    }
}

void StripStepper::save_margins(const Bitmap& board, Strip& strip) const {
    auto saved = strip.margins.begin();
    for (std::int64_t y = 0; y < shape_.height; ++y) {
        const std::span<const Word> row = board.row(y);
        const auto save = [&](std::int64_t first, std::int64_t end) {
            for (std::int64_t word = first; word < end; ++word) {
                const std::int64_t x = strip.left + (word * word_bits);
                *saved++ =
                    word_at(row, x) | word_at(row, x < 0 ? x + shape_.width : x - shape_.width);
            }
        };
        save(0, strip.first_inner);
        save(strip.end_inner, window_words_);
    }
}

void StripStepper::load(const Bitmap& board, const Strip& strip, Bitmap& window) {
    const Word* saved = strip.margins.data();
    for (std::int64_t y = 0; y < board.height(); ++y) {
        const std::span<Word> row = window.row(y);
        for (const std::span<Word> side :
             {row.first(strip.first_inner), row.subspan(strip.end_inner)}) {
            std::copy_n(saved, side.size(), side.begin());
            saved += side.size();
        }
        copy_bits(board.row(y).first(strip.end_word), strip.left + (strip.first_inner * word_bits),
                  row.first(strip.end_inner).subspan(strip.first_inner));
    }
}

void StripStepper::store(const Bitmap& window, const Strip& strip, Bitmap& board) {
    for (std::int64_t y = 0; y < board.height(); ++y) {
        const std::span<Word> own = board.row(y).first(strip.end_word).subspan(strip.first_word);
        copy_bits(window.row(y), (strip.first_word * word_bits) - strip.left, own);
        own.back() &= low_bits(board.width() - ((strip.end_word - 1) * word_bits));
    }
}

void StripStepper::run_pass(Bitmap& board, const CompiledRule& rule, bool from_odd_generation,
                            std::int64_t generations) {
    const auto share_strips = [this](const auto& work) {
        std::atomic<std::size_t> next = 0;
        const auto job = [&](int member) {
            for (std::size_t index = next++; index < strips_.size(); index = next++) {
                work(strips_[index], windows_[member]);
            }
        };
        team_->run(std::cref(job));
    };
    share_strips([&](Strip& strip, Window& /*window*/) { save_margins(board, strip); });
    share_strips([&](const Strip& strip, Window& window) {
        load(board, strip, window.rows);
        window.slicer.slice(window.slab, window.rows);
        advance_slab(window.slab, {&rule, from_odd_generation, generations});
        window.slicer.unslice(window.slab, window.rows);
        store(window.rows, strip, board);
    });
}

} // namespace vivace::detail
