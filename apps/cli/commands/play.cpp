#include <algorithm>
#include <array>
#include <chrono>

#include <fmt/core.h>

#include "commands/commands.hpp"
#include "frame/console.hpp"
#include "job/playback.hpp"
#include "options/options.hpp"
#include "options/stages.hpp"
#include "player/stage.hpp"
#include "player/terminal.hpp"

namespace vivace::cli {
namespace {

using namespace std::chrono_literals;

/// Speed first raises the rate of frames, and then doubles the generations in each.
class Speed {
public:
    void change(int notches) { notch_ = std::clamp(notch_ + notches, 0, last_rate + 64); }

    std::chrono::milliseconds interval() const {
        return 1000ms / rates[std::min(notch_, last_rate)];
    }
    Integer generations() const { return Integer::power_of_two(doublings()); }
    std::string to_string() const {
        return doublings() == 0 ? fmt::format("{}/s", rates[notch_])
                                : fmt::format("2^{}/frame", doublings());
    }

private:
    static constexpr std::array rates{1, 2, 4, 8, 15, 30};
    static constexpr int last_rate = rates.size() - 1;

    int doublings() const { return std::max(notch_ - last_rate, 0); }

    int notch_ = last_rate - 1;
};

class Player {
public:
    Player(const Pattern& pattern, std::string_view name, const UniverseOptions& options,
           bool paused)
        : start_(pattern), name_(name == "-" ? "stdin" : detail::printable(name)),
          playback_(pattern, options), playing_(!paused) {
        fit();
    }

    void run() {
        using Clock = std::chrono::steady_clock;
        auto next_step = Clock::now() + speed_.interval();
        for (bool stale = true; !quitting_;) {
            if (playing_ && Clock::now() >= next_step) {
                next_step = Clock::now() + speed_.interval();
                playback_.start(speed_.generations());
                stale = true;
            }
            if (stale) {
                stale = draw();
            }
            const auto until_step =
                std::chrono::ceil<std::chrono::milliseconds>(next_step - Clock::now());
            const auto patience = playing_ ? std::clamp(until_step, 0ms, 100ms) : 100ms;
            // Take all the keys that wait, so that a held key does not queue up frames.
            for (auto key = terminal_.next_key(patience); key && !quitting_;
                 key = terminal_.next_key(0ms)) {
                press(*key);
                stale = true;
            }
        }
    }

private:
    void fit() { stage_.fit(detail::scene_of(start_.grid(), playback_.status().bounds)); }

    void press(int key) {
        failure_.clear();
        switch (key) {
        case ' ':
            playing_ = !playing_ && playback_.wait(0ms);
            playback_.cancel();
            return;
        case 'n':
        case '\n':
            playing_ = false;
            playback_.wait(100ms);
            return playback_.start(speed_.generations());
        case '[':
        case ']':
            return speed_.change(key == ']' ? 1 : -1);
        case 'h':
        case 'l':
            return stage_.pan(key == 'l' ? 1 : -1, 0);
        case 'j':
        case 'k':
            return stage_.pan(0, key == 'j' ? 1 : -1);
        case '+':
        case '=':
        case '-':
            return stage_.zoom_out(key == '-' ? 1 : -1);
        case 'f':
            return fit();
        case 'b':
            return stage_.switch_glyphs();
        case 'r':
            playback_.load(start_);
            return fit();
        default:
            quitting_ = key == 'q' || key == 'Q';
        }
    }

    /// Returns whether a step is still running, so that there will be more to show.
    bool draw() {
        auto [status, densities, trail] = playback_.frame(stage_.viewport());
        if (const auto failure = playback_.take_failure()) {
            failure_ = detail::printable(detail::worded(*failure, spellings()));
            playing_ = false;
        }
        terminal_.clear_screen();
        stage_.draw(std::move(densities), start_.rule(), start_.grid());
        draw_status(status);
        constexpr std::string_view keys =
            " q quit  space pause  n step  [] speed  arrows pan  +- zoom  f fit  r reset  b dots";
        constexpr std::string_view fewer_keys =
            " q quit  space pause  n step  [] speed  arrows pan  +- zoom  f fit  r reset";
        const std::string_view help = terminal_.columns() >= std::ssize(keys) ? keys : fewer_keys;
        terminal_.put(0, terminal_.rows() - 1, failure_.empty() ? help : failure_,
                      failure_.empty() ? Terminal::Style::faint : Terminal::Style::plain);
        terminal_.show();
        return status.step.has_value();
    }

    void draw_status(const detail::Playback::Status& status) {
        std::string activity = playing_ ? "playing" : "paused";
        if (status.step) {
            activity =
                fmt::format("step {}%", (100 * status.step->done / status.step->total).to_int64());
        }
        const std::string line = fmt::format(
            " {} {}  generation {}  population {}  zoom {}  {}  {}", activity, speed_.to_string(),
            detail::abbreviated(status.generation), detail::abbreviated(status.population),
            stage_.scale(), name_, start_.rule().to_string() + start_.grid().to_string());
        terminal_.put(0, terminal_.rows() - 2, line + std::string(terminal_.columns(), ' '),
                      Terminal::Style::bar);
    }

    const Pattern& start_;
    std::string name_;
    detail::Playback playback_;
    Terminal terminal_; // After `playback_`, so the screen is restored before a step is awaited.
    Stage stage_{terminal_};
    Speed speed_;
    bool playing_;
    bool quitting_ = false;
    std::string failure_;
};

void run_play(const Arguments& arguments) {
    UniverseOptions options = universe_options(arguments);
    const detail::Goal start = goal(arguments, 0);
    Terminal::require();
    Source source = load_source(arguments);
    draw_seed(options, source.pattern);
    const Pattern first = advanced(std::move(source.pattern), start, options, arguments);
    Player(first, source.name, options, arguments.has("--paused")).run();
}

} // namespace

Command play_command() {
    return {
        .name = "play",
        .summary = "watch a pattern in the terminal",
        .description = "Plays a pattern in the terminal.\n"
                       "Space pauses, n steps, [ and ] change the speed, the arrows or h j k l "
                       "pan, + and - zoom, f fits the pattern to the window, r starts again, b "
                       "switches between blocks and braille, and q quits.",
        .operand = source_operand(),
        .groups = {{"Options",
                    {generations_option("0"),
                     until_option,
                     {.name = "--paused", .help = "wait for a key before playing"},
                     quiet_option}},
                   source_options(),
                   random_options(),
                   engine_options()},
        .examples = {{"vivace play gosper-gun", "a built-in pattern"},
                     {"vivace soup 160x90 | vivace play --edges wrap", "a random torus"}},
        .run = run_play,
    };
}

} // namespace vivace::cli
