#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <vivace/geometry.hpp>
#include <vivace/pattern.hpp>
#include <vivace/progress.hpp>
#include <vivace/random.hpp>

namespace vivace {

/// Every engine gives the same cells. `automatic` picks the fastest, and may switch in mid-run.
enum class Engine : std::uint8_t { automatic, reference, dense, sparse, hash, gpu, blocks };

/// The name that the command line uses: `auto`, `reference`, `dense` and so on.
std::string_view to_string(Engine engine);

struct UniverseOptions {
    Engine engine = Engine::automatic;
    /// 0 means the cores that this process may use.
    int threads = 0;
    /// In bytes. 0 means most of the memory that this process may use.
    std::uint64_t memory = 0;
    /// Which OpenCL device `Engine::gpu` runs on; by default, the first GPU, else the first device.
    std::optional<int> device{};
    /// They need a board, and the automatic or the dense engine.
    RandomUpdates random{};
};

/// A running pattern. Use each one from one thread at a time.
class Universe {
public:
    /// Move the pattern in, and a board is advanced in its own memory.
    /// Throws `Error` if a forced engine cannot run it.
    explicit Universe(Pattern pattern, const UniverseOptions& options = {});
    Universe(Universe&& other) noexcept;
    Universe& operator=(Universe&& other) noexcept;
    ~Universe();

    /// Advances by exactly `generations`. Returns false if `progress` cancelled; then, as after a
    /// `MemoryError`, the universe is whole, at an earlier generation.
    bool advance(const Integer& generations = 1, const ProgressCallback& progress = {});

    Integer generation() const;
    Integer population() const;
    std::optional<Rect> bounds() const;
    const Rule& rule() const;
    const Grid& grid() const;
    /// The engine at work now; never `automatic`.
    Engine engine() const;
    /// With the seed in use, if anything is random.
    const RandomUpdates& random() const;

    /// One byte per pixel, row by row: the share of its cells that are alive, scaled to 255 and
    /// rounded up, so that a lone cell shows at any level.
    std::vector<std::uint8_t> view(const Viewport& viewport) const;
    /// Likewise, but each byte is a state: that of the pixel's cell, or a common one among its
    /// cells.
    std::vector<std::uint8_t> view_states(const Viewport& viewport) const;

    /// The present state. A board is shared, not copied, unless the snapshot outlives the next
    /// `advance`.
    Pattern snapshot() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace vivace
