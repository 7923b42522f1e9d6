#include "engine/dense/sliced/sliced_board.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "engine/dense/sliced/survey.hpp"
#include "engine/recurrence/cycle_finder.hpp"
#include "pattern/areas.hpp"
#include "pattern/packed/bits.hpp"

namespace vivace::detail {

SlicedBoard::SlicedBoard(Bitmap&& board, const SlicingPlan& plan, Team& team)
    : plan_(plan), team_(&team), slab_rows_(board.height(), plan.slabs) {
    const Beyond joined = plan.slabs == 1 ? Beyond::own_far_edge : Beyond::other_slab;
    const Beyond outer = plan.wraps_y ? joined : Beyond::dead;
    slabs_.reserve(plan.slabs);
    for (std::int64_t slab = 0; slab < plan.slabs; ++slab) {
        const std::span<Word> memory(board.row(slab_rows_.start(slab)).data(),
                                     slab_rows_.size(slab) * board.words_per_row());
        slabs_.emplace_back(plan.layout, slab_rows_.size(slab), plan.depth,
                            slab == 0 ? outer : joined, slab == plan.slabs - 1 ? outer : joined,
                            memory);
    }
    if (plan.slabs > 1) {
        const std::vector<Word> empty(slabs_[0].halo_words());
        halos_.assign(plan.slabs, {Halos{empty, empty}, Halos{empty, empty}});
    }
    for (int i = 0; i < std::min(plan.scratches, team.size()); ++i) {
        scratches_.push_back({Slicer(plan.layout), Bitmap(board.width(), slab_rows_.longest())});
    }

    memory_ = std::move(board);
    share_slabs(scratches_.size(), [this](std::size_t slab, std::size_t member) {
        Scratch& scratch = scratches_[member];
        std::ranges::copy(memory_of(slab), scratch.rows.words().begin());
        scratch.slicer.slice(slabs_[slab], scratch.rows);
        give_halos(slab, turn_);
    });
}

Bitmap SlicedBoard::release() && {
    share_slabs(scratches_.size(), [this](std::size_t slab, std::size_t member) {
        Scratch& scratch = scratches_[member];
        scratch.slicer.unslice(slabs_[slab], scratch.rows);
        const std::span<Word> memory = memory_of(slab);
        std::copy_n(scratch.rows.words().begin(), memory.size(), memory.begin());
    });
    return std::move(memory_);
}

std::span<Word> SlicedBoard::memory_of(std::size_t slab) {
    const auto part = static_cast<std::int64_t>(slab);
    return memory_.words().subspan(slab_rows_.start(part) * memory_.words_per_row(),
                                   slab_rows_.size(part) * memory_.words_per_row());
}

template <class Job>
void SlicedBoard::share_slabs(std::size_t members, const Job& job) const {
    const auto share = [&](std::size_t member) {
        for (std::size_t slab = member; member < members && slab < slabs_.size(); slab += members) {
            job(slab, member);
        }
    };
    team_->run(std::cref(share));
}

void SlicedBoard::give_halos(std::size_t slab, std::size_t turn) {
    if (!halos_.empty()) {
        slabs_[slab].give_halos(halos_[slab][turn].top.data(), halos_[slab][turn].bottom.data());
    }
}

void SlicedBoard::run_pass(const CompiledRule& rule, bool odd, std::int64_t depth, Counts counts) {
    const std::size_t count = slabs_.size();
    std::mutex counts_mutex;
    const auto add_to = [](std::int64_t* totals, std::span<const std::int64_t> part) {
        std::ranges::transform(part, std::span(totals, part.size()), totals, std::plus());
    };
    // Each thread starts with the same slab every time, which may still be in its cache.
    std::atomic<std::size_t> next_slab = team_->size();
    const auto job = [&](std::size_t member) {
        std::vector<std::int64_t> populations(counts.populations == nullptr ? 0 : depth);
        std::vector<std::int64_t> activity(counts.activity == nullptr ? 0 : depth);
        const Counts own{populations.empty() ? nullptr : populations.data(),
                         activity.empty() ? nullptr : activity.data()};
        for (std::size_t i = member; i < count; i = next_slab++) {
            Slab& slab = slabs_[i];
            const Word* const above = halos_[(i + count - 1) % count][turn_].bottom.data();
            const Word* const below = halos_[(i + 1) % count][turn_].top.data();
            advance_slab(slab, {&rule, odd, depth, slab.dead_above ? nullptr : above,
                                slab.dead_below ? nullptr : below, own});
            give_halos(i, 1 - turn_);
        }
        if (!own.empty()) {
            const std::scoped_lock lock(counts_mutex);
            add_to(counts.populations, populations);
            add_to(counts.activity, activity);
        }
    };
    team_->run(std::cref(job));
    turn_ = 1 - turn_;
}

void SlicedBoard::advance(const CompiledRule& rule, bool from_odd_generation,
                          std::int64_t generations, Counts counts) {
    if (slabs_.size() == 1) {
        advance_slab(slabs_[0],
                     {&rule, from_odd_generation, generations, nullptr, nullptr, counts});
        return;
    }
    for (std::int64_t done = 0; done < generations; done += plan_.depth) {
        run_pass(rule, from_odd_generation != (done % 2 != 0),
                 std::min(plan_.depth, generations - done), counts.after(done));
    }
}

void SlicedBoard::rewrite_slabs(const std::function<void(std::size_t slab)>& rewrite) {
    share_slabs(team_->size(), [&](std::size_t slab, std::size_t /*member*/) {
        rewrite(slab);
        give_halos(slab, turn_);
    });
}

template <class Survey>
auto SlicedBoard::survey_slabs(Survey survey) const {
    std::vector<decltype(survey(slabs_[0]))> answers(slabs_.size());
    share_slabs(team_->size(), [&](std::size_t slab, std::size_t /*member*/) {
        answers[slab] = survey(slabs_[slab]);
    });
    return answers;
}

std::uint64_t SlicedBoard::fingerprint() const {
    return fingerprint_of(survey_slabs(slab_fingerprint));
}

std::int64_t SlicedBoard::population() const {
    const auto parts = survey_slabs([](const Slab& slab) {
        return count_lines(slab, slab.lines().data(), 0, slab.bands.longest());
    });
    return std::reduce(parts.begin(), parts.end());
}

std::optional<Rect> SlicedBoard::bounds() const {
    const auto parts = survey_slabs(slab_bounds);
    std::optional<Rect> all;
    for (std::int64_t slab = 0; slab < plan_.slabs; ++slab) {
        all = enclosing(all, moved_by(parts[slab], 0, slab_rows_.start(slab)));
    }
    return all;
}

template <class Use>
void SlicedBoard::visit_row(std::int64_t y, bool writing, Use use) {
    const std::int64_t index = slab_rows_.part_of(y);
    const Slab& slab = slabs_[index];
    const std::int64_t row = y - slab_rows_.start(index);
    const std::int64_t band = slab.bands.part_of(row);
    const auto line = slab.lines().subspan(row - slab.bands.start(band), 1);
    Scratch& scratch = scratches_[0];
    const auto row_of = [&scratch](std::int64_t /*line*/, std::int64_t which) {
        return scratch.rows.row(which);
    };
    if (!writing || plan_.layout.bands() > 1) {
        scratch.slicer.unslice(line, row_of);
    }
    use(scratch.rows.row(band));
    if (writing) {
        scratch.slicer.slice(line, row_of);
    }
}

Bitmap SlicedBoard::read_rows(std::int64_t first, std::int64_t count) {
    Bitmap rows(memory_.width(), count);
    for (std::int64_t y = 0; y < count; ++y) {
        visit_row(first + y, false,
                  [&](std::span<Word> row) { std::ranges::copy(row, rows.row(y).begin()); });
    }
    return rows;
}

void SlicedBoard::write_rows(std::int64_t first, const Bitmap& rows) {
    for (std::int64_t y = 0; y < rows.height(); ++y) {
        visit_row(first + y, true,
                  [&](std::span<Word> row) { std::ranges::copy(rows.row(y), row.begin()); });
        const std::int64_t slab = slab_rows_.part_of(first + y);
        if (y + 1 == rows.height() || slab_rows_.part_of(first + y + 1) != slab) {
            give_halos(slab, turn_);
        }
    }
}

} // namespace vivace::detail
