// Reading, writing and drawing. File names cross as bytes, since they need not be UTF-8.
#include <array>

#include "format/streams.hpp"
#include "job/options/overrides.hpp"
#include "job/options/values.hpp"
#include "long_call.hpp"
#include "render/html.hpp"
#include "render/render.hpp"

namespace vivace::python {
namespace {

using Notes = std::vector<std::string>;
using FormatName = std::optional<std::string>;

NoteCallback collect(Notes& notes) {
    return [&notes](std::string_view note) { notes.emplace_back(note); };
}

Format format_called(const std::string& name, bool to_write) {
    const std::vector<std::string_view> names = detail::format_names(to_write);
    return *detail::format_named(names[detail::parse_choice("format", name, names)]);
}

/// `source` is a descriptor, or the content itself.
std::pair<Pattern, Notes>
load(nb::handle source, const nb::bytes& name, const FormatName& format, std::size_t pick,
     std::uint64_t memory, const std::optional<std::string>& rule,
     const std::optional<std::string>& edges, const std::optional<std::string>& size,
     std::optional<bool> keep_states, const nb::list& folders, std::optional<double> threshold,
     bool dither, bool invert, std::int64_t width) {
    Notes notes;
    ReadOptions options{.format =
                            format ? std::optional(format_called(*format, false)) : std::nullopt,
                        .pick = pick,
                        .memory = memory,
                        .on_note = collect(notes),
                        .keep_states = keep_states,
                        .image = {threshold, dither, invert, width}};
    for (const nb::handle folder : folders) {
        options.rule_folders.emplace_back(view_of(nb::borrow<nb::bytes>(folder)));
    }
    const bool is_text = nb::isinstance<nb::bytes>(source);
    const std::string_view text = is_text ? view_of(nb::borrow<nb::bytes>(source)) : "";
    const int descriptor = is_text ? -1 : nb::cast<int>(source);
    const std::string_view shown_name = view_of(name);
    const LongCall call;
    const auto overrides =
        detail::Overrides::with_paths(rule, edges, size, {options.rule_folders, memory});
    detail::LoadOptions loading = overrides.for_reading({options});
    loading.file = is_text ? "" : shown_name;
    detail::Loaded loaded = is_text ? detail::load_text(text, shown_name, loading)
                                    : detail::load_descriptor(descriptor, shown_name, loading);
    overrides.apply_to(loaded);
    return {std::move(loaded.pattern), std::move(notes)};
}

/// What `write` puts in a sink. Spelling out a quadtree can take as long as one cares to wait.
nb::bytes bytes_written(const Reporter& progress,
                        const std::function<void(detail::Sink&, const ProgressCallback&)>& write) {
    std::string all;
    detail::SinkTo sink([&](std::string_view bytes) {
        detail::check_limits();
        all += bytes;
    });
    interruptibly(progress, [&](const ProgressCallback& callback) { write(sink, callback); });
    return bytes_of(all);
}

Notes save(const Pattern& pattern, const nb::bytes& name, const FormatName& format_name) {
    const std::filesystem::path file = view_of(name);
    const LongCall call;
    const Format format = detail::checked_format(
        pattern, file,
        format_name ? std::optional(format_called(*format_name, true)) : std::nullopt);
    Notes notes;
    const auto output = detail::open_file_sink(file);
    detail::SinkTo sink([&](std::string_view bytes) {
        detail::check_limits();
        output->write(bytes);
    });
    detail::save(pattern, format, sink, collect(notes));
    output->commit();
    return notes;
}

nb::bytes spell(const Pattern& pattern, const std::string& format) {
    return bytes_written({}, [&](detail::Sink& sink, const ProgressCallback&) {
        detail::save(pattern, format_called(format, true), sink, {});
    });
}

Theme theme_called(const std::string& name) {
    constexpr std::array<std::string_view, 2> themes{"dark", "light"};
    return static_cast<Theme>(detail::parse_choice("theme", name, themes));
}

RenderOptions render_options(double scale, const std::string& theme, bool grid_lines,
                             const std::optional<Rect>& area, std::int64_t frames,
                             const Integer& every, double fps, const std::optional<Pattern>& trail,
                             double hold) {
    return {scale, theme_called(theme), grid_lines, area, frames, every, fps, {}, {}, trail, hold};
}

void render_file(const Pattern& pattern, const nb::bytes& name, RenderOptions options,
                 const Reporter& progress) {
    const std::filesystem::path file = view_of(name);
    LongCall call(progress);
    options.progress = call.callback();
    render(pattern, file, options);
}

nb::bytes picture_of(const Pattern& pattern, const std::string& format, RenderOptions options,
                     const Reporter& progress) {
    const auto chosen = static_cast<detail::PictureFormat>(
        detail::parse_choice("format", format, detail::picture_format_names));
    return bytes_written(progress, [&](detail::Sink& sink, const ProgressCallback& callback) {
        options.progress = callback;
        detail::write_picture(pattern, chosen, sink, options);
    });
}

nb::bytes page_of(const Pattern& pattern, const std::optional<std::string>& theme, double speed,
                  bool autoplay, bool explain) {
    const detail::PageOptions options{theme ? std::optional(theme_called(*theme)) : std::nullopt,
                                      speed, autoplay, explain};
    return bytes_written({}, [&](detail::Sink& sink, const ProgressCallback&) {
        detail::write_html(pattern, sink, options);
    });
}

} // namespace

void bind_files(nb::module_& module) {
    const nb::class_<RenderOptions> options(module, "RenderOptions");
    module.def("load", &load);
    module.def("save", &save);
    module.def("spell", &spell);
    module.def("render_options", &render_options);
    module.def("page", &page_of);
    module.def("render", &render_file);
    module.def("picture", &picture_of);
}

} // namespace vivace::python
