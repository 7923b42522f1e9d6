#include "pattern/cells.hpp"

#include <algorithm>

#include "pattern/digest.hpp"

namespace vivace::detail {
namespace {

/// Cells that outgrow their bitmap get a larger one only while that is small. Beyond it a tree is
/// the safer form: little larger for random cells, and far smaller for sparse or regular ones.
bool is_small_bitmap(const Rect& area) {
    constexpr double most_bytes = 1 << 17;
    return (area.width.to_double() + word_bits) * area.height.to_double() / 8 <= most_bytes;
}

} // namespace

template <class Action>
auto Cells::with_form(const Action& action) const {
    if (const auto* tree = std::get_if<Tree>(&form_)) {
        return action(*tree);
    }
    if (const auto* patch = std::get_if<Patch>(&form_)) {
        return action(*patch);
    }
    if (const auto* thin = std::get_if<ThinPatch>(&form_)) {
        return action(*thin);
    }
    return action(Patch{std::make_shared<Bitmap>()});
}

Cells::Cells(Bitmap bitmap, const Integer& x, const Integer& y)
    : form_(Patch{std::make_shared<Bitmap>(std::move(bitmap)), x, y}) {}

Cells Cells::of_rows(std::int64_t width, std::int64_t height, const BandSource& rows) {
    return is_thin(width, height) ? Cells(ThinPatch::of_rows(width, height, rows))
                                  : Cells(rows(0, height));
}

bool Cells::empty() const {
    return with_form([](const auto& form) { return form.empty(); });
}

Integer Cells::population() const {
    return with_form([](const auto& form) { return form.population(); });
}

std::optional<Rect> Cells::bounds() const {
    return with_form([](const auto& form) { return form.bounds(); });
}

Rect Cells::extent() const {
    return with_form([](const auto& form) { return form.extent(); });
}

std::uint64_t Cells::digest() const {
    if (planes_) {
        std::uint64_t sum = 0;
        for (std::size_t plane = planes_->size(); plane-- > 0;) {
            sum = add_digests(add_digests(sum, sum), (*planes_)[plane].digest());
        }
        return sum;
    }
    return with_form([](const auto& form) { return digest_of(form); });
}

bool Cells::get(const Integer& x, const Integer& y) const {
    return with_form([&](const auto& form) { return form.get(x, y); });
}

std::uint64_t Cells::bytes() const {
    if (planes_) {
        std::uint64_t sum = occupied().bytes();
        for (const Cells& plane : *planes_) {
            sum += plane.bytes();
        }
        return sum;
    }
    if (const auto* patch = std::get_if<Patch>(&form_)) {
        return patch->bitmap->words().size_bytes();
    }
    if (const auto* thin = std::get_if<ThinPatch>(&form_)) {
        return thin->columns->words().size_bytes();
    }
    return is_tree() ? std::get<Tree>(form_).store->bytes() : 0;
}

void Cells::draw(const Viewport& viewport, std::span<std::uint8_t> pixels) const {
    if (overlap_of(extent(), cells_under(viewport))) {
        with_form([&](const auto& form) { form.draw(viewport, pixels); });
    }
}

std::shared_ptr<const Bitmap> Cells::share_bitmap(const Rect& area) const {
    require_one_state();
    if (const auto* patch = std::get_if<Patch>(&form_);
        patch != nullptr && patch->extent() == area) {
        return patch->bitmap;
    }
    const Patch expanded = Patch::blank(area);
    with_form([&](const auto& form) { form.paint_onto(expanded); });
    return expanded.bitmap;
}

Bitmap Cells::take_bitmap(const Rect& area) && {
    const auto bitmap = std::const_pointer_cast<Bitmap>(share_bitmap(area));
    const auto* patch = std::get_if<Patch>(&form_);
    const long our_shares = patch != nullptr && patch->bitmap == bitmap ? 2 : 1;
    // The copy may fail, so the cells are let go only afterwards.
    Bitmap taken = bitmap.use_count() == our_shares ? std::move(*bitmap) : bitmap->clone();
    form_ = std::monostate{};
    return taken;
}

void Cells::for_each_tile(const Rect& frame, const TileVisitor& visit) const {
    require_one_state();
    with_form([&](const auto& form) { form.for_each_tile(frame, visit); });
}

void Cells::for_each_span(const Rect& frame, const SpanVisitor& visit) const {
    require_one_state();
    with_form([&](const auto& form) { form.for_each_span(frame, visit); });
}

Cells Cells::translated(const Integer& dx, const Integer& dy) const {
    if (planes_) {
        return with_each_plane([&](const Cells& plane) { return plane.translated(dx, dy); });
    }
    return with_form([&](auto form) {
        form.x += dx;
        form.y += dy;
        return Cells(std::move(form));
    });
}

Cells Cells::oriented(Orientation turn) const {
    if (turn == Orientation{}) {
        return *this;
    }
    if (planes_) {
        return with_each_plane([&](const Cells& plane) { return plane.oriented(turn); });
    }
    if (is_tree()) {
        return Cells(std::get<Tree>(form_).oriented(turn));
    }
    // The swap is left until last, where it may cost nothing: a thin patch is one that awaits it.
    const auto* thin = std::get_if<ThinPatch>(&form_);
    Patch patch = thin != nullptr ? thin->transposed() : patch_over({});
    const bool swaps = turn.swaps != (thin != nullptr);
    patch = (swaps ? turn.mirrors_y : turn.mirrors_x) ? patch.flipped_x() : patch;
    patch = (swaps ? turn.mirrors_x : turn.mirrors_y) ? patch.flipped_y() : patch;
    if (swaps && is_thin(patch.bitmap->height(), patch.bitmap->width())) {
        return Cells(ThinPatch{patch.bitmap, patch.y, patch.x});
    }
    return Cells(swaps ? patch.transposed() : patch);
}

Cells Cells::cropped(const Rect& area) const {
    if (planes_) {
        return with_each_plane([&](const Cells& plane) { return plane.cropped(area); });
    }
    const std::optional<Rect> part = overlap_of(area, extent());
    if (!part) {
        return {};
    }
    if (*part == extent()) {
        return *this;
    }
    if (is_tree()) {
        return Cells(std::get<Tree>(form_).cropped(*part));
    }
    if (std::holds_alternative<ThinPatch>(form_)) {
        return transposed().cropped(detail::transposed(*part)).transposed();
    }
    Patch result = Patch::blank(*part);
    std::get<Patch>(form_).paint_onto(result);
    return Cells(std::move(result));
}

Tree Cells::tree() const {
    require_one_state();
    if (const auto* patch = std::get_if<Patch>(&form_)) {
        return to_tree(*patch, std::make_shared<NodeStore>());
    }
    if (std::holds_alternative<ThinPatch>(form_)) {
        return transposed().tree().oriented({.swaps = true});
    }
    return is_tree() ? std::get<Tree>(form_) : Tree{std::make_shared<NodeStore>()};
}

Patch Cells::patch_over(const Rect& area) const {
    if (const auto* patch = std::get_if<Patch>(&form_)) {
        return *patch;
    }
    return {std::const_pointer_cast<Bitmap>(share_bitmap(area)), area.x, area.y};
}

Cells operator|(const Cells& a, const Cells& b) {
    if (a.planes_ || b.planes_) {
        const Cells showing = b - a;
        std::vector<Cells> planes(a.planes().begin(), a.planes().end());
        planes.resize(std::max(planes.size(), showing.planes().size()));
        for (std::size_t plane = 0; plane < showing.planes().size(); ++plane) {
            planes[plane] = planes[plane] | showing.planes()[plane];
        }
        return Cells::from_planes(std::move(planes));
    }
    if (a.empty() || b.empty()) {
        return a.empty() ? b : a;
    }
    const Rect area =
        hull_of(a.is_tree() ? *a.bounds() : a.extent(), b.is_tree() ? *b.bounds() : b.extent());
    const auto spans_area = [&](const Cells& cells) {
        return !cells.is_tree() && cells.extent() == area;
    };
    if (is_small_bitmap(area) || spans_area(a) || spans_area(b)) {
        return Cells(combine(SetOperation::either, a.patch_over(area), b.patch_over(area), area));
    }
    return Cells(combine(SetOperation::either, a.tree(), b.tree()));
}

Cells operator&(const Cells& a, const Cells& b) {
    if (a.planes_ || b.planes_) {
        return a.with_each_plane([&](const Cells& plane) { return plane & b.occupied(); });
    }
    const std::optional<Rect> area = overlap_of(a.extent(), b.extent());
    if (!area) {
        return {};
    }
    if (a.is_tree() && b.is_tree()) {
        return Cells(combine(SetOperation::both, a.tree(), b.tree()));
    }
    return Cells(combine(SetOperation::both, a.patch_over(*area), b.patch_over(*area), *area));
}

Cells operator-(const Cells& a, const Cells& b) {
    if (a.planes_ || b.planes_) {
        return a.with_each_plane([&](const Cells& plane) { return plane - b.occupied(); });
    }
    const Rect area = a.extent();
    if (!overlap_of(area, b.extent())) {
        return a;
    }
    if (a.is_tree()) {
        return Cells(combine(SetOperation::first_only, a.tree(), b.tree()));
    }
    return Cells(combine(SetOperation::first_only, a.patch_over(area), b.patch_over(area), area));
}

bool operator==(const Cells& a, const Cells& b) {
    if (a.planes_ || b.planes_) {
        return std::ranges::equal(a.planes(), b.planes());
    }
    if (std::holds_alternative<ThinPatch>(a.form_) && std::holds_alternative<ThinPatch>(b.form_)) {
        return a.transposed() == b.transposed();
    }
    const std::optional<Rect> area = a.bounds();
    if (area != b.bounds()) {
        return false;
    }
    if (!area) {
        return true;
    }
    if (!a.is_tree() || !b.is_tree()) {
        return agree_in(a.patch_over(*area), b.patch_over(*area), *area);
    }
    // The first tree's square holds the bounds, and so every cell of both.
    const Tree first = a.tree().compacted();
    return b.tree().window(first.store, first.x, first.y, first.level).root == first.root;
}

void Cells::set(const Integer& x, const Integer& y, bool alive) {
    if (planes_) {
        set_state(x, y, alive ? 1 : 0);
    } else {
        prepare_set(x, y, alive)();
    }
}

std::function<void()> Cells::prepare_set(const Integer& x, const Integer& y, bool alive) {
    if (get(x, y) == alive) {
        return [] {};
    }
    if (!is_tree() && !covers(extent(), x, y)) {
        // The margin makes drawing outward cell by cell cost a copy only now and then.
        const Rect old = bytes() == 0 ? Rect{x, y, 1, 1} : extent();
        const Integer dx = (old.width >> 2) + 8;
        const Integer dy = (old.height >> 2) + 8;
        const Rect area = hull_of(old, {x - dx, y - dy, 2 * dx, 2 * dy});
        if (is_small_bitmap(area)) {
            form_ = Patch{std::const_pointer_cast<Bitmap>(occupied().share_bitmap(area)), area.x,
                          area.y};
        } else {
            form_ = occupied().tree();
        }
    }
    if (!is_tree()) {
        auto* const thin = std::get_if<ThinPatch>(&form_);
        auto& bitmap = thin != nullptr ? thin->columns : std::get<Patch>(form_).bitmap;
        if (bitmap.use_count() > 1) {
            bitmap = std::make_shared<Bitmap>(bitmap->clone());
        }
        const Rect area = extent();
        const std::int64_t column = (x - area.x).to_int64();
        const std::int64_t row = (y - area.y).to_int64();
        return [=, &bitmap] {
            thin != nullptr ? bitmap->set(row, column, alive) : bitmap->set(column, row, alive);
        };
    }
    auto& held = std::get<Tree>(form_);
    if (held.store.use_count() > 1 || held.store->bytes() > compact_at_bytes_) {
        constexpr std::uint64_t least_garbage = 1 << 18;
        held = held.compacted();
        compact_at_bytes_ = (3 * held.store->bytes()) + least_garbage;
    }
    Tree changed = held;
    changed.set(x, y, alive);
    return [&held, changed = std::move(changed)]() mutable { held = std::move(changed); };
}

} // namespace vivace::detail
