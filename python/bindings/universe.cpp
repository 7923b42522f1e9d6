#include <array>
#include <stdexcept>

#include <nanobind/ndarray.h>

#include "engine/engines.hpp"
#include "job/options/values.hpp"
#include "long_call.hpp"

namespace vivace::python {
namespace {

/// A universe that refuses a second user. Waiting instead could take hours, deaf to Ctrl-C.
class GuardedUniverse {
public:
    GuardedUniverse(const Pattern& pattern, const UniverseOptions& options)
        : universe_(pattern, options) {}

    /// Returns `work(universe, callback)`, run without the GIL.
    template <class Work>
    auto use(const Reporter& progress, const Work& work) {
        if (is_busy_) {
            throw std::runtime_error("this Universe is in use, by another thread or by the call "
                                     "that reports progress; give each thread its own, or a lock");
        }
        is_busy_ = true;
        const std::unique_ptr<bool, void (*)(bool*)> release(&is_busy_,
                                                             [](bool* flag) { *flag = false; });
        return interruptibly(progress,
                             [&](const ProgressCallback& poll) { return work(universe_, poll); });
    }

    template <class Query>
    auto ask(const Query& query) {
        return use({}, [&](const Universe& universe, const ProgressCallback&) {
            return std::invoke(query, universe);
        });
    }

private:
    Universe universe_;
    bool is_busy_ = false; // Guarded by the GIL.
};

UniverseOptions universe_options(const std::string& engine, int threads, std::uint64_t memory,
                                 std::optional<int> device,
                                 const std::optional<RandomUpdates>& random) {
    std::array<std::string_view, detail::all_engines.size()> names;
    for (std::size_t index = 0; index < names.size(); ++index) {
        names[index] = to_string(detail::all_engines[index]);
    }
    const auto chosen = detail::all_engines[detail::parse_choice("engine", engine, names)];
    if (device && chosen != Engine::gpu) {
        throw Error("device: only the gpu engine runs on a device; add engine='gpu'");
    }
    return {chosen, threads, memory, device, random.value_or(RandomUpdates())};
}

void advance(GuardedUniverse& self, const Integer& generations, const Reporter& progress) {
    self.use(progress, [&](Universe& universe, const ProgressCallback& callback) {
        return universe.advance(generations, callback);
    });
}

Pattern envelope_of(const Pattern& pattern, const Integer& generations,
                    const UniverseOptions& options, const Reporter& progress) {
    return envelope(pattern, generations, options, LongCall(progress).callback());
}

/// The array takes the pixels over, without a copy.
nb::ndarray<nb::numpy, std::uint8_t> as_array(std::vector<std::uint8_t> pixels,
                                              const Viewport& viewport) {
    using Pixels = std::vector<std::uint8_t>;
    auto* const kept = new Pixels(std::move(pixels));
    const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<Pixels*>(held); });
    return {kept->data(),
            {static_cast<std::size_t>(viewport.height), static_cast<std::size_t>(viewport.width)},
            owner};
}

auto view(GuardedUniverse& self, const Rect& pixels, std::uint32_t level) {
    const Viewport viewport{pixels.x, pixels.y, static_cast<std::int32_t>(pixels.width.to_int64()),
                            static_cast<std::int32_t>(pixels.height.to_int64()), level};
    return as_array(self.ask([&](const Universe& universe) { return universe.view(viewport); }),
                    viewport);
}

} // namespace

void bind_universe(nb::module_& module) {
    const nb::class_<UniverseOptions> options(module, "UniverseOptions");
    module.def("universe_options", &universe_options);
    module.def("envelope", &envelope_of);
    nb::class_<GuardedUniverse>(module, "Universe")
        .def(nb::init<const Pattern&, const UniverseOptions&>(), WithoutGil())
        .def("advance", &advance)
        .def("generation", [](GuardedUniverse& self) { return self.ask(&Universe::generation); })
        .def("population", [](GuardedUniverse& self) { return self.ask(&Universe::population); })
        .def("bounds", [](GuardedUniverse& self) { return self.ask(&Universe::bounds); })
        .def("snapshot", [](GuardedUniverse& self) { return self.ask(&Universe::snapshot); })
        .def("seed", [](GuardedUniverse& self) { return self.ask(&Universe::random).seed; })
        .def("engine", [](GuardedUniverse& self) { return to_string(self.ask(&Universe::engine)); })
        .def("view", &view);
}

} // namespace vivace::python
