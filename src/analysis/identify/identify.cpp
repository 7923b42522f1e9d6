#include <vivace/identify.hpp>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "analysis/identify/inquiry.hpp"
#include "core/rule/traits.hpp"
#include "core/system/memory.hpp"
#include "core/text/commas.hpp"
#include "engine/random.hpp"
#include "engine/recurrence/milestone.hpp"
#include "pattern/origin.hpp"

namespace vivace::detail {
namespace {

Identity uncertain_after(const Inquiry& inquiry, std::int64_t elapsed) {
    return {.evidence = fmt::format(
                "nothing is certain by generation {}{}",
                with_commas(inquiry.pattern().generation() + elapsed),
                inquiry.lacked_memory() ? ", and looking at its parts needs more memory" : "")};
}

Identity follow(Inquiry& inquiry, std::int64_t& elapsed) {
    const Pattern& pattern = inquiry.pattern();
    if (!pattern.bounds()) {
        return {.kind = Identity::Kind::empty};
    }
    const Milestone start(pattern);
    const std::unique_ptr<Examiner> examiner =
        pattern.grid().is_unbounded() ? make_plane_examiner(inquiry) : make_board_examiner(inquiry);
    const std::unique_ptr<Examiner> leaps =
        inquiry.may_leap() ? make_leap_examiner(inquiry) : nullptr;
    Universe universe = inquiry.start_main_run();
    for (;; ++elapsed) {
        inquiry.work().report(elapsed);
        const Integer population = universe.population();
        if (population == 0) {
            return {.kind = Identity::Kind::dies, .settles_at = universe.generation()};
        }
        if (const auto shift = elapsed > 0 ? start.shift_in(universe, population) : std::nullopt) {
            return inquiry.periodic(elapsed, shift->x, shift->y);
        }
        if (inquiry.catalogue().bytes() > inquiry.list_memory() / 8) {
            inquiry.catalogue().forget_shapes(); // No specimen is in use here.
        }
        std::optional<Identity> verdict = examiner->examine(universe, population, elapsed);
        if (!verdict && leaps) {
            verdict = leaps->examine(universe, population, elapsed);
        }
        if (verdict) {
            return *verdict;
        }
        if (elapsed == inquiry.limit()) {
            return uncertain_after(inquiry, elapsed);
        }
        inquiry.advance(universe, 1);
    }
}

} // namespace
} // namespace vivace::detail

namespace vivace {

Identity identify(const Pattern& pattern, const IdentifyOptions& options) {
    const Pattern subject = detail::subject_of(pattern);
    detail::require(subject.rule(), detail::golly_rules, "identifying");
    detail::refuse_random(options.universe.random, "identifying");
    detail::Inquiry inquiry(subject, options);
    try {
        Identity identity;
        std::int64_t elapsed = 0;
        return inquiry.work().attempt([&] { identity = detail::follow(inquiry, elapsed); })
                   ? identity
                   : detail::uncertain_after(inquiry, elapsed);
    } catch (const MemoryError&) {
        // Its own message would give the share that ran out as the limit.
        detail::refuse_over_limit("identifying the pattern", std::nullopt, inquiry.work().memory());
    }
}

} // namespace vivace
