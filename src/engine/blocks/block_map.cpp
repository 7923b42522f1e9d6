#include "engine/blocks/block_map.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "core/system/memory.hpp"

namespace vivace::detail {
namespace {

/// Copies whole vectors, except for a single column, which may lie beside cells already copied.
void copy_cell_rows(const std::uint8_t* in, std::ptrdiff_t in_stride, std::uint8_t* out,
                    std::ptrdiff_t out_stride, const Box& box) {
    const std::int64_t width = box.width();
    const std::int64_t height = box.height();
    if (width == 1) {
        for (std::int64_t y = 0; y < height; ++y) {
            out[y * out_stride] = in[y * in_stride];
        }
        return;
    }
    constexpr std::int64_t chunk = 16;
    for (std::int64_t y = 0; y < height; ++y, in += in_stride, out += out_stride) {
        if (width <= chunk) {
            std::memcpy(out, in, chunk);
            continue;
        }
        for (std::int64_t x = 0; x < width; x += cell_row_slack) {
            std::memcpy(out + x, in + x, cell_row_slack);
        }
    }
}

/// How many cells from `from`, but before `to`, lie side by side once wrapped onto `size`.
std::int64_t unbroken_length(std::int64_t from, std::int64_t to, std::int64_t wrapped,
                             std::int64_t size) {
    return size == 0 ? to - from : std::min(to - from, size - wrapped);
}

} // namespace

BlockMap::BlockMap(const Grid& grid, int level, std::uint64_t memory, std::uint64_t stated_limit)
    : grid_(grid), level_(level),
      most_blocks_(static_cast<std::size_t>(
          memory / ((2 * side() * side()) + (2 * sizeof(CellBlock)) + 256))),
      stated_limit_(stated_limit), empty_row_(side() + cell_row_slack) {}

Box BlockMap::box_of(const CellBlock& block) const {
    return Box::square({block.place.x * side(), block.place.y * side()}, side());
}

Box BlockMap::on_grid(const Box& box) const {
    return box.clipped({grid_.has_width() ? 0 : box.left, grid_.has_height() ? 0 : box.top,
                        grid_.has_width() ? grid_.width() : box.right,
                        grid_.has_height() ? grid_.height() : box.bottom});
}

template <class Visit>
void BlockMap::for_each_image(const Box& box, const Visit& visit) const {
    const Box inside = on_grid(box);
    if (inside == box || grid_.topology() == Grid::Topology::plane) {
        visit(box, box.corner());
        return;
    }
    if (grid_.topology() == Grid::Topology::torus && grid_.shift_x() == 0 && grid_.shift_y() == 0) {
        for (Point at{box.left, box.top}; at.y < box.bottom;) {
            const Point image = *resolve(grid_, at);
            const std::int64_t width = unbroken_length(at.x, box.right, image.x, grid_.width());
            const std::int64_t height = unbroken_length(at.y, box.bottom, image.y, grid_.height());
            visit(Box::at(image, width, height), at);
            at = at.x + width < box.right ? Point{at.x + width, at.y}
                                          : Point{box.left, at.y + height};
        }
        return;
    }
    // Twisted and shifted edges are crossed by one cell at most.
    visit(inside, inside.corner());
    for (std::int64_t y = box.top; y < box.bottom; ++y) {
        const bool passes_inside = y >= inside.top && y < inside.bottom;
        for (std::int64_t x = box.left; x < box.right; ++x) {
            if (passes_inside && x == inside.left) {
                x = inside.right - 1;
                continue;
            }
            visit(Box::square(*resolve(grid_, {x, y}), 1), Point{x, y});
        }
    }
}

template <class Visit>
void BlockMap::for_each_part(const Box& box, const Visit& visit) const {
    for (std::int64_t top = box.top; top < box.bottom;) {
        const std::int64_t bottom = std::min((top | (side() - 1)) + 1, box.bottom);
        for (std::int64_t left = box.left; left < box.right;) {
            const std::int64_t right = std::min((left | (side() - 1)) + 1, box.right);
            visit(Point{left >> level_, top >> level_}, Box{left, top, right, bottom});
            left = right;
        }
        top = bottom;
    }
}

CellBlock* BlockMap::find(Point place, const CellBlock* near) const {
    if (near != nullptr) {
        const auto column = static_cast<std::uint64_t>(place.x - near->place.x + 1);
        const auto row = static_cast<std::uint64_t>(place.y - near->place.y + 1);
        if (column < 3 && row < 3) {
            return near->around[(3 * row) + column];
        }
    }
    const auto found = blocks_.find(place);
    return found == blocks_.end() ? nullptr : found->second.around[4];
}

CellBlock& BlockMap::make(Point place) {
    if (blocks_.size() >= most_blocks_) {
        refuse_over_limit("the pattern, at two bytes a cell,", std::nullopt, stated_limit_);
    }
    const std::size_t each = bytes_per_generation();
    if (unused_.empty()) {
        constexpr std::size_t largest_piece = std::size_t{1} << 22U;
        const std::size_t count = std::min({blocks_.size(), largest_piece / (2 * each),
                                            most_blocks_ - blocks_.size() - 1}) +
                                  1;
        auto* const piece = pieces_.emplace_back(count * 2 * each).as<std::uint8_t>();
        for (std::size_t i = count; i-- > 0;) {
            unused_.push_back(piece + (i * 2 * each));
        }
    }

    CellBlock& block = blocks_[place];
    block.place = place;
    block.cells = {unused_.back(), unused_.back() + each};
    unused_.pop_back();
    block.around[4] = &block;
    for (int i = 0; i < 9; ++i) {
        block.around[i] = find({place.x + (i % 3) - 1, place.y + (i / 3) - 1}, nullptr);
        if (block.around[i] != nullptr) {
            block.around[i]->around[8 - i] = &block;
        }
    }
    return block;
}

CellBlock& BlockMap::block_at(std::int64_t x, std::int64_t y) {
    const Point place{x >> level_, y >> level_};
    CellBlock* const block = find(place, nullptr);
    return block != nullptr ? *block : make(place);
}

void BlockMap::gather(const Box& box, int parity, const CellBlock& near, std::uint8_t* out,
                      std::ptrdiff_t stride) const {
    for_each_image(box, [&](const Box& image, Point corner) {
        for_each_part(image, [&](Point place, const Box& part) {
            std::uint8_t* const to = out + ((corner.y - box.top + part.top - image.top) * stride) +
                                     (corner.x - box.left + part.left - image.left);
            if (const CellBlock* const block = find(place, &near)) {
                copy_cell_rows(cell_in(*block, parity, part.left, part.top), side(), to, stride,
                               part);
            } else {
                copy_cell_rows(empty_row_.data(), 0, to, stride, part);
            }
        });
    });
}

void BlockMap::wake(const Box& box, const CellBlock* near, std::vector<CellBlock*>& awake) {
    for_each_image(box, [&](const Box& image, Point /*corner*/) {
        for_each_part(on_grid(image), [&](Point place, const Box& part) {
            CellBlock* const found = find(place, near);
            CellBlock& block = found != nullptr ? *found : make(place);
            if (block.awake.empty()) {
                awake.push_back(&block);
                block.awake = part;
            } else {
                block.awake = block.awake.joined(part);
            }
        });
    });
}

CellSurvey BlockMap::survey(int parity) {
    CellSurvey all;
    for (auto& [place, block] : blocks_) {
        std::optional<CellSurvey>& own = block.surveys[parity];
        if (!own) {
            own = survey_square(block.cells[parity], static_cast<int>(side()));
        }
        if (own->population != 0) {
            const Box bounds = own->bounds.moved({place.x * side(), place.y * side()});
            all = {all.population + own->population,
                   all.population == 0 ? bounds : all.bounds.joined(bounds)};
        }
    }
    return all;
}

void BlockMap::drop_empty() {
    for (auto entry = blocks_.begin(); entry != blocks_.end();) {
        const CellBlock& block = entry->second;
        const std::span bytes(block.cells[0], 2 * bytes_per_generation());
        if (!block.awake.empty() || !block.changed.empty() || bytes[0] != 0 ||
            std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) != 0) {
            ++entry;
            continue;
        }
        unused_.push_back(block.cells[0]);
        for (int i = 0; i < 9; ++i) {
            if (i != 4 && block.around[i] != nullptr) {
                block.around[i]->around[8 - i] = nullptr;
            }
        }
        entry = blocks_.erase(entry);
    }
    const std::size_t size = blocks_.size();
    tidy_at_ = size + std::min((size / 2) + 16, ((most_blocks_ - size) / 2) + 1);
}

} // namespace vivace::detail
