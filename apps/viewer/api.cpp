#include "viewer/api.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <sstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <vivace/identify.hpp>
#include <vivace/soup.hpp>

#include "core/text/printable.hpp"
#include "format/streams.hpp"
#include "job/options/overrides.hpp"
#include "render/picture.hpp"

namespace vivace::viewer {
namespace {

using nlohmann::json;

constexpr std::int64_t longest_view_side = 4096;
constexpr std::int64_t deepest_view_level = 400'000; // Past the largest `Integer` that parses.
constexpr std::size_t most_cells_in_stroke = 100'000;
constexpr std::size_t most_comments = 500;
constexpr std::size_t largest_export = std::size_t{256} << 20;
constexpr std::chrono::seconds longest_identify{20};

struct Request {
    json fields;
    std::string_view bytes;

    std::optional<std::string> optional(const char* key) const {
        return fields.contains(key) ? std::optional(text(key)) : std::nullopt;
    }
    std::string text(const char* key) const { return fields.at(key).get<std::string>(); }
    Integer integer(const char* key) const { return Integer::parse(text(key)); }
    std::int32_t whole(const char* key, std::int64_t most) const {
        return static_cast<std::int32_t>(detail::parse_whole(key, text(key), 0, most));
    }
};

struct Reply {
    json fields = json::object();
    std::string bytes{};
};

class BoundedSink : public detail::Sink {
public:
    explicit BoundedSink(std::string& out) : out_(out) {}

    void write(std::string_view bytes) override {
        if (out_.size() + bytes.size() > largest_export) {
            throw Error("the pattern is over 256 MiB in this format; download it as macrocell");
        }
        out_ += bytes;
    }
    void commit() override {}

private:
    std::string& out_;
};

std::string as_bytes(const std::vector<std::uint8_t>& pixels) {
    return {reinterpret_cast<const char*>(pixels.data()), pixels.size()};
}

json to_json(const Rect& rect) {
    return {{"x", rect.x.to_string()},
            {"y", rect.y.to_string()},
            {"width", rect.width.to_string()},
            {"height", rect.height.to_string()}};
}

/// The colour of each density, then of grid lines, as 0xRRGGBB.
json to_json(const detail::Palette& palette) {
    const auto colour = [&](detail::Ink ink) {
        return (palette[ink].red << 16) | (palette[ink].green << 8) | palette[ink].blue;
    };
    json densities;
    for (int density = 0; density <= 255; ++density) {
        densities.push_back(colour(detail::ink_of_density(density)));
    }
    return {{"densities", densities}, {"gridLine", colour(detail::ink::grid_line)}};
}

/// `none`, `dead` or `wrap`; `other` for a grid that only a rule's suffix can name.
std::string_view edges_of(const Grid& grid) {
    if (grid.is_unbounded()) {
        return "none";
    }
    if (grid == Grid(grid.width(), grid.height(), Edges::dead)) {
        return "dead";
    }
    return grid == Grid(grid.width(), grid.height(), Edges::wrap) ? "wrap" : "other";
}

/// The cells of `x y` pairs, but for those outside `grid`.
Pattern parse_stroke(std::string_view text, const Grid& grid) {
    const auto within = [](const Integer& place, bool is_bounded, std::int64_t size) {
        return !is_bounded || (place >= 0 && place < size);
    };
    Pattern stroke;
    std::istringstream pairs{std::string(text)};
    std::size_t count = 0;
    for (std::string x_text, y_text; pairs >> x_text >> y_text;) {
        if (++count > most_cells_in_stroke) {
            throw Error("one stroke can change at most 100,000 cells");
        }
        const Integer x = Integer::parse(x_text);
        const Integer y = Integer::parse(y_text);
        if (within(x, grid.has_width(), grid.width()) &&
            within(y, grid.has_height(), grid.height())) {
            stroke.set(x, y);
        }
    }
    return stroke;
}

} // namespace

/// Slow work that needs only a snapshot is done outside the lock, so that frames keep coming.
class Api::Routes {
public:
    Routes(Document document, const UniverseOptions& options)
        : options_(options), session_(std::move(document), options) {}

    Reply dispatch(std::string_view route, const Request& request) {
        static const std::map<std::string_view, Reply (Routes::*)(const Request&)> questions{
            {"setup", &Routes::setup},       {"preview", &Routes::preview},
            {"frame", &Routes::frame},       {"identify", &Routes::identify},
            {"export", &Routes::write_file}, {"open", &Routes::read_file},
            {"soup", &Routes::soup},
        };
        if (const auto found = questions.find(route); found != questions.end()) {
            return (this->*found->second)(request);
        }
        command(route, request);
        return {};
    }

    void cancel() {
        ++cancellations_;
        const std::scoped_lock lock(mutex_);
        session_.playback().cancel();
    }

private:
    void command(std::string_view route, const Request& request) {
        if (route == "ping") {
            return;
        }
        if (route == "cancel") {
            return cancel();
        }
        const std::scoped_lock lock(mutex_);
        if (route == "goto") {
            session_.go_to(detail::parse_count("generation", request.text("generation")));
        } else if (route == "reset") {
            session_.reset();
        } else if (route == "undo") {
            session_.undo();
        } else if (route == "redo") {
            session_.redo();
        } else if (route == "clear") {
            Pattern blank;
            blank.set_rule(session_.last_edit().rule());
            blank.set_grid(session_.last_edit().grid());
            session_.open({blank, "Untitled"});
        } else if (route == "draw" || route == "erase") {
            const Pattern stroke = parse_stroke(request.bytes, session_.last_edit().grid());
            session_.edit([&](const Pattern& cells) {
                return route == "draw" ? cells | stroke : cells - stroke;
            });
        } else if (route == "rule") {
            const detail::Overrides overrides(request.optional("rule"), request.optional("edges"),
                                              request.optional("size"));
            session_.edit([&](Pattern pattern) { return overrides.apply(std::move(pattern)); });
        } else {
            throw Error(fmt::format("there is no route {}", detail::quoted_excerpt(route)));
        }
    }

    Reply setup(const Request& /*request*/) {
        return {{{"builtins", detail::builtin_names()},
                 {"palettes",
                  {{"dark", to_json(detail::palette_of(Theme::dark))},
                   {"light", to_json(detail::palette_of(Theme::light))}}}}};
    }

    /// A small picture of a built-in pattern.
    Reply preview(const Request& request) {
        const Pattern pattern = parse(request.text("name"), {.memory = options_.memory});
        const Rect scene = detail::scene_of(pattern.grid(), pattern.bounds());
        const Viewport viewport =
            detail::shot_of(scene, detail::zoom_to_fit(scene, 120, 80, 1)).viewport();
        return {{{"width", viewport.width}, {"height", viewport.height}},
                as_bytes(detail::view_of(pattern, viewport))};
    }

    /// Starts a step if asked to, then shows its result or, if it is a long one, its progress.
    Reply frame(const Request& request) {
        const Viewport viewport{
            request.integer("x"), request.integer("y"), request.whole("width", longest_view_side),
            request.whole("height", longest_view_side),
            static_cast<std::uint32_t>(request.whole("level", deepest_view_level))};
        const std::scoped_lock lock(mutex_);
        if (const auto generations = request.optional("advance")) {
            session_.playback().start(detail::parse_count("advance", *generations));
        }
        const auto [status, pixels] = session_.playback().frame(viewport);
        json fields{
            {"generation", status.generation.to_string()},
            {"population", status.population.to_string()},
            {"scene", to_json(detail::scene_of(session_.last_edit().grid(), status.bounds))},
            {"engine", to_string(status.engine)}};
        if (status.step) {
            fields["step"] = {{"done", status.step->done.to_string()},
                              {"total", status.step->total.to_string()}};
        }
        if (const auto failure = session_.playback().take_failure()) {
            fields["failure"] = detail::with_flags(*failure);
        }
        if (request.optional("revision") != std::to_string(session_.revision())) {
            fields["about"] = about();
        }
        return {std::move(fields), as_bytes(pixels)};
    }

    /// What changes only with the revision.
    json about() const {
        const Pattern& pattern = session_.last_edit();
        const Grid& grid = pattern.grid();
        json comments = json::array();
        for (std::size_t line = 0; line < std::min(pattern.comments().size(), most_comments);
             ++line) {
            comments.push_back(detail::printable(pattern.comments()[line]));
        }
        return {{"revision", std::to_string(session_.revision())},
                {"name", detail::printable(session_.name())},
                {"comments", comments},
                {"rule", pattern.rule().to_string()},
                {"suffix", grid.to_string()},
                {"edges", edges_of(grid)},
                {"width", grid.has_width() ? json(std::to_string(grid.width())) : json()},
                {"height", grid.has_height() ? json(std::to_string(grid.height())) : json()},
                {"canUndo", session_.can_undo()},
                {"canRedo", session_.can_redo()}};
    }

    Reply identify(const Request& /*request*/) {
        const auto deadline = std::chrono::steady_clock::now() + longest_identify;
        const auto go_on = [&, seen = cancellations_.load()](const Progress&) {
            return cancellations_ == seen && std::chrono::steady_clock::now() < deadline;
        };
        const Identity identity =
            vivace::identify(snapshot(), {.universe = options_, .progress = go_on});
        return {{{"text", to_string(identity)}}};
    }

    Reply write_file(const Request& request) {
        const auto format = detail::format_named(request.text("format"));
        if (!format || !detail::is_writable(*format)) {
            throw Error("that format cannot be written");
        }
        Reply reply;
        BoundedSink sink(reply.bytes);
        detail::save(snapshot(), *format, sink, note_into(reply));
        return reply;
    }

    Reply read_file(const Request& request) {
        Reply reply;
        const std::string name = request.text("name");
        const ReadOptions options{.memory = options_.memory, .on_note = note_into(reply)};
        open({detail::load_text(request.bytes, name, options).pattern, name});
        return reply;
    }

    Reply soup(const Request& request) {
        const auto [width, height] = detail::parse_size("size", request.text("size"));
        Pattern pattern = vivace::soup(
            width, height,
            {.seed = request.text("seed"),
             .density = detail::parse_real("density", request.text("density"), 0, 100) / 100,
             .rule = Rule(request.text("rule")),
             .memory = options_.memory});
        const detail::Overrides edges(std::nullopt, request.text("edges"), std::nullopt);
        open({edges.apply(std::move(pattern)), fmt::format("Soup {} × {}", width, height)});
        return {};
    }

    static NoteCallback note_into(Reply& reply) {
        return [&reply](auto note) { reply.fields["notes"].push_back(detail::with_flags(note)); };
    }

    Pattern snapshot() {
        const std::scoped_lock lock(mutex_);
        return session_.playback().snapshot();
    }

    void open(Document document) {
        const std::scoped_lock lock(mutex_);
        session_.open(std::move(document));
    }

    UniverseOptions options_;
    std::atomic<std::uint64_t> cancellations_ = 0;
    std::mutex mutex_;
    Session session_;
};

Api::Api(Document document, const UniverseOptions& options)
    : routes_(std::make_unique<Routes>(std::move(document), options)) {}

Api::~Api() = default;

std::string Api::answer(std::string_view route, std::string_view request) {
    constexpr std::size_t longest_fields = 1 << 20;
    const std::size_t end = request.find('\n');
    if (end > longest_fields) {
        throw Error("a request must start with a line of JSON");
    }
    try {
        const Reply reply = routes_->dispatch(
            route, {json::parse(request.substr(0, end)), request.substr(end + 1)});
        return reply.fields.dump(-1, ' ', false, json::error_handler_t::replace) + '\n' +
               reply.bytes;
    } catch (const json::exception& error) {
        throw Error(fmt::format("the request is malformed: {}", error.what()));
    }
}

void Api::cancel() {
    routes_->cancel();
}

} // namespace vivace::viewer
