#include "options/description.hpp"

#include <chrono>
#include <utility>

#include <fmt/core.h>

#include "core/topology.hpp"
#include "format/streams.hpp"
#include "frame/console.hpp"
#include "frame/interrupt.hpp"
#include "frame/json.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

std::string grid_json(const Grid& grid) {
    if (grid.is_unbounded()) {
        return "null";
    }
    return JsonObject()
        .raw("width", grid.has_width() ? std::to_string(grid.width()) : "null")
        .raw("height", grid.has_height() ? std::to_string(grid.height()) : "null")
        .to_string();
}

std::string as_json(const Description& description, detail::Run& run, double seconds) {
    JsonObject json;
    json.text("format", detail::format_name(description.format))
        .text("rule", detail::to_string(description.rule, description.grid))
        .integer("generation", run.generation())
        .integer("population", run.population())
        .raw("bounds", bounds_json(run.bounds()))
        .raw("grid", grid_json(description.grid))
        .text("source", description.source)
        .text("digest", fmt::format("{:016x}", run.fingerprint().digest))
        .text("engine", to_string(run.engine()))
        .real("seconds", seconds);
    if (description.rule.states() > 2) {
        json.integer("states", description.rule.states());
    }
    return json.to_string();
}

std::string as_csv(detail::Run& run) {
    const std::string start = run.generation().to_string() + ',' + run.population().to_string();
    const std::optional<Rect> bounds = run.bounds();
    if (!bounds) {
        return start + ",,,,";
    }
    const auto& [x, y, width, height] = *bounds;
    return fmt::format("{},{},{},{},{}", start, x.to_string(), y.to_string(), width.to_string(),
                       height.to_string());
}

std::string_view edges_in_words(const Grid& grid) {
    switch (grid.topology()) {
    case Grid::Topology::plane:
        return "dead edges";
    case Grid::Topology::torus:
        return grid.shift_x() == 0 && grid.shift_y() == 0 ? "wrapped edges" : "shifted torus";
    case Grid::Topology::klein_bottle:
        return "Klein bottle";
    case Grid::Topology::cross_surface:
        return "cross-surface";
    case Grid::Topology::sphere:
        break;
    }
    return "sphere";
}

std::string as_table(const Description& description, detail::Run& run, double seconds) {
    const auto row = [](std::string_view name, std::string_view value) {
        return fmt::format("{:<12}{}\n", name, value);
    };
    const int states = description.rule.states();
    return row("source", printable(description.source)) +
           row("format", detail::format_name(description.format)) +
           row("rule", detail::to_string(description.rule, description.grid)) +
           (states > 2 ? row("states", std::to_string(states)) : "") +
           row("grid", grid_in_words(description.grid)) +
           row("generation", run.generation().to_string()) +
           row("population", run.population().to_string()) +
           row("bounds", bounds_in_words(run.bounds())) +
           row("digest", fmt::format("{:016x}", run.fingerprint().digest)) +
           row("engine", to_string(run.engine())) + row("seconds", fmt::format("{:.6f}", seconds));
}

} // namespace

std::string bounds_json(const std::optional<Rect>& bounds) {
    if (!bounds) {
        return "null";
    }
    return JsonObject()
        .integer("x", bounds->x)
        .integer("y", bounds->y)
        .integer("width", bounds->width)
        .integer("height", bounds->height)
        .to_string();
}

std::string bounds_in_words(const std::optional<Rect>& bounds) {
    return bounds ? fmt::format("{} x {} at ({}, {})", bounds->width.to_string(),
                                bounds->height.to_string(), bounds->x.to_string(),
                                bounds->y.to_string())
                  : "none";
}

std::string grid_in_words(const Grid& grid) {
    if (grid.is_unbounded()) {
        return "unbounded";
    }
    return fmt::format("{} x {}, {}", grid.has_width() ? std::to_string(grid.width()) : "unbounded",
                       grid.has_height() ? std::to_string(grid.height()) : "unbounded",
                       edges_in_words(grid));
}

Reporter::Reporter(const Arguments& arguments)
    : stages_(arguments), goal_(goal(arguments, 0)), json_(arguments.has("--json")) {
    if (stages_.is_series() && !json_ &&
        (arguments.operands().size() > 1 || arguments.text("--pick") == "all")) {
        throw UsageError(fmt::format("{}: its CSV cannot tell several sources apart; give one, or "
                                     "add --json",
                                     arguments.has("--every") ? "--every" : "--doubling"));
    }
}

void Reporter::report(detail::Run& run, const Description& description) {
    using Clock = std::chrono::steady_clock;
    // Rows that come slowly go out at once, and those that come fast go out in batches.
    constexpr std::chrono::milliseconds batch_time(20);
    Clock::time_point flushed;
    const Integer last = run.generation() + goal_.generations_from(run.generation());
    stages_.follow(run, last, [&](double seconds) {
        const bool is_first = std::exchange(is_first_, false);
        if (json_) {
            print_line(as_json(description, run, seconds));
        } else if (stages_.is_series()) {
            print_line((is_first ? "generation,population,x,y,width,height\n" : "") + as_csv(run));
        } else {
            print((is_first ? "" : "\n") + as_table(description, run, seconds));
        }
        if (run.generation() != last && Clock::now() - flushed >= batch_time) {
            flush();
            flushed = Clock::now();
        }
    });
    if (run.generation() != last) {
        throw OutOfTime(at_generation(run.generation()));
    }
}

} // namespace vivace::cli
