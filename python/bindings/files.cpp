// Reading, writing and drawing. File names cross as bytes, since they need not be UTF-8.
#include <array>

#include <nanobind/stl/pair.h>

#include "format/streams.hpp"
#include "job/options/overrides.hpp"
#include "job/options/values.hpp"
#include "long_call.hpp"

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
std::pair<Pattern, Notes> load(nb::handle source, const nb::bytes& name, const FormatName& format,
                               std::size_t pick, std::uint64_t memory,
                               const std::optional<std::string>& rule,
                               const std::optional<std::string>& edges,
                               const std::optional<std::string>& size,
                               std::optional<bool> keep_states, const nb::list& folders) {
    Notes notes;
    ReadOptions options{.format =
                            format ? std::optional(format_called(*format, false)) : std::nullopt,
                        .pick = pick,
                        .memory = memory,
                        .on_note = collect(notes),
                        .keep_states = keep_states};
    for (const nb::handle folder : folders) {
        options.rule_folders.emplace_back(view_of(nb::borrow<nb::bytes>(folder)));
    }
    const bool is_text = nb::isinstance<nb::bytes>(source);
    const std::string_view text = is_text ? view_of(nb::borrow<nb::bytes>(source)) : "";
    const int descriptor = is_text ? -1 : nb::cast<int>(source);
    const std::string_view shown_name = view_of(name);
    const LongCall call;
    const detail::Overrides overrides(rule, edges, size, {options.rule_folders, memory});
    detail::LoadOptions loading = overrides.for_reading(options);
    loading.file = is_text ? "" : shown_name;
    detail::Loaded loaded = is_text ? detail::load_text(text, shown_name, loading)
                                    : detail::load_descriptor(descriptor, shown_name, loading);
    overrides.apply_to(loaded);
    return {std::move(loaded.pattern), std::move(notes)};
}

/// Polls between writes, since spelling out a quadtree can take as long as one cares to wait.
void save_polling(const Pattern& pattern, Format format, const ProgressCallback& poll,
                  const NoteCallback& on_note, const std::function<void(std::string_view)>& take) {
    detail::SinkTo sink([&](std::string_view bytes) {
        poll({});
        take(bytes);
    });
    detail::save(pattern, format, sink, on_note);
}

Notes save(const Pattern& pattern, const nb::bytes& name, const FormatName& format_name) {
    const std::filesystem::path file = view_of(name);
    const auto requested =
        format_name ? std::optional(format_called(*format_name, true)) : std::nullopt;
    return interruptibly(nb::none(), [&](const ProgressCallback& poll) {
        const Format format = detail::checked_format(pattern, file, requested);
        Notes notes;
        const auto output = detail::open_file_sink(file);
        save_polling(pattern, format, poll, collect(notes),
                     [&](auto bytes) { output->write(bytes); });
        output->commit();
        return notes;
    });
}

nb::bytes spell(const Pattern& pattern, const std::string& format) {
    return bytes_of(interruptibly(nb::none(), [&](const ProgressCallback& poll) {
        std::string text;
        save_polling(pattern, format_called(format, true), poll, {},
                     [&](auto bytes) { text += bytes; });
        return text;
    }));
}

RenderOptions render_options(double scale, const std::string& theme, bool grid_lines,
                             const std::optional<Rect>& area, std::int64_t frames,
                             const Integer& every, double fps, const UniverseOptions& universe,
                             const std::optional<Pattern>& trail) {
    constexpr std::array<std::string_view, 2> themes{"dark", "light"};
    const auto chosen = static_cast<Theme>(detail::parse_choice("theme", theme, themes));
    return {scale, chosen, grid_lines, area, frames, every, fps, universe, {}, trail};
}

void render_file(const Pattern& pattern, const nb::bytes& name, RenderOptions options,
                 nb::handle progress) {
    const std::filesystem::path file = view_of(name);
    interruptibly(progress, [&](const ProgressCallback& callback) {
        options.progress = callback;
        return render(pattern, file, options);
    });
}

nb::bytes png_of(const Pattern& pattern, RenderOptions options) {
    return bytes_of(interruptibly(nb::none(), [&](const ProgressCallback& poll) {
        options.progress = poll;
        return to_png(pattern, options);
    }));
}

} // namespace

void bind_files(nb::module_& module) {
    const nb::class_<RenderOptions> options(module, "RenderOptions");
    const nb::arg value;
    const nb::arg value_or_none = nb::arg().none();
    module.def("load", &load, value, value, value_or_none, value, value, value_or_none,
               value_or_none, value_or_none, value_or_none, value);
    module.def("save", &save, value, value, value_or_none);
    module.def("spell", &spell);
    module.def("render_options", &render_options, value, value, value, value_or_none, value, value,
               value, value, value_or_none);
    module.def("render", &render_file, value, value, value, value_or_none);
    module.def("to_png", &png_of);
}

} // namespace vivace::python
