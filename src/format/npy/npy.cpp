/// NumPy's `.npy`: a header that is a Python dictionary, and then the items as they lie in memory.
///
///     \x93NUMPY 1 0 <length> {'descr': '|u1', 'fortran_order': False, 'shape': (3, 4), }
///
/// An array of two dimensions is a board with dead edges, and one of three is a stack of boards.

#include "format/npy/npy.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "core/system/memory.hpp"
#include "core/text/commas.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/matrix/matrix.hpp"
#include "format/text/writing.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

class NpyReader {
public:
    explicit NpyReader(Input& input) : input_(input), bytes_(input.bytes) {}

    Loaded read() && {
        if (const auto why_no_board = read_header()) {
            input_.fail(*why_no_board);
        }
        const auto [boards, height, width] = shape_;
        const LoadOptions& options = input_.options;
        const bool takes_all = options.pick == every_pattern;
        const std::size_t first = first_pick(options) - 1;
        const std::int64_t taken = takes_all ? boards : std::cmp_less(first, boards) ? 1 : 0;
        Pattern blank;
        blank.set_grid(Grid(width, height));
        blank.set_rule(options.unnamed_rule());
        const int count = planes_for(blank.states());
        check_memory(takes_all ? fmt::format("a stack of {} boards", boards)
                               : fmt::format("a {}x{} board", width, height),
                     (static_cast<double>(taken) * (count > 1 ? count + 1 : 1) *
                      board_bytes(width, height)) +
                         (static_cast<double>(taken - 1) * 2 * sizeof(Loaded)),
                     options.memory);
        std::vector<std::vector<Bitmap>> stack(taken);
        for (std::vector<Bitmap>& bitmaps : stack) {
            while (std::ssize(bitmaps) < count) {
                bitmaps.push_back(is_turned() ? Bitmap(height, width) : Bitmap(width, height));
            }
        }
        read_items(static_cast<std::int64_t>(first), blank.states(), stack);
        for (std::vector<Bitmap>& bitmaps : stack) {
            input_.add({PatternAccess::with_cells(blank, cells_of(bitmaps)), Format::npy});
        }
        input_.count = static_cast<std::size_t>(boards);
        Loaded loaded = input_.finish("board");
        live_.tell(loaded);
        return loaded;
    }

    /// Says why the array is no board, if so.
    std::optional<std::string> read_header() {
        const bool is_first_version = take(npy_magic.size() + 2)[npy_magic.size()] == 1;
        const std::string length_bytes = take(is_first_version ? 2 : 4);
        std::uint32_t length = 0;
        std::memcpy(&length, length_bytes.data(), length_bytes.size());
        if (length > ByteReader::chunk_size) {
            fail_damaged();
        }
        const std::string header = take(length);
        fortran_order_ = value_of(header, "fortran_order").starts_with("True");

        std::string_view type = value_of(header, "descr");
        type = type.substr(0, type.find(','));
        const std::string_view code = type.substr(std::min<std::size_t>(type.size(), 2), 2);
        if (type.size() != 5 || code.empty() ||
            std::ranges::count(
                std::array{"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"},
                code) == 0) {
            return fmt::format("the array's type is {}, but cells are bools, integers or floats; "
                               "convert it with astype('uint8')",
                               printable(type.substr(0, 20)));
        }
        big_endian_ = type[1] == '>';
        kind_ = code[0];
        item_size_ = static_cast<std::size_t>(code[1] - '0');

        std::string_view shape = value_of(header, "shape");
        shape = shape.substr(0, shape.find(')'));
        std::vector<std::int64_t> sides;
        double items = 1;
        while (scan::take_while(shape, [](char c) { return scan::one_of(c, "(, L"); }),
               !shape.empty()) {
            const auto side = scan::to_int64(scan::take_while(shape, scan::digit));
            items *= static_cast<double>(side.value_or(0));
            if (!side || items > 0x1p59) {
                fail_damaged();
            }
            sides.push_back(*side);
        }
        if (sides.size() > 2 && sides.back() == 1) {
            sides.pop_back(); // An image's one channel.
        }
        if (sides.size() != 2 && sides.size() != 3) {
            return fmt::format("the array has {} dimension{}, but a board has 2 and a stack of "
                               "boards 3; reshape it",
                               sides.size(), sides.size() == 1 ? "" : "s");
        }
        std::ranges::copy(sides, shape_.end() - std::ssize(sides));
        if (items * static_cast<double>(item_size_) >
            static_cast<double>(bytes_.remaining().value_or(UINT64_MAX))) {
            fail_damaged();
        }
        return std::nullopt;
    }

private:
    Cells cells_of(std::vector<Bitmap>& bitmaps) const {
        std::vector<Cells> planes(bitmaps.size());
        std::ranges::transform(bitmaps, planes.begin(), [&](Bitmap& bitmap) {
            return is_turned() ? Cells(ThinPatch{std::make_shared<Bitmap>(std::move(bitmap))})
                               : Cells(std::move(bitmap));
        });
        return Cells::from_planes(std::move(planes));
    }

    /// Whether the planes are filled transposed.
    bool is_turned() const { return is_thin(shape_[2], shape_[1]); }

    [[noreturn]] void fail_damaged() const {
        input_.fail("the NumPy file is cut off or damaged; save the array again");
    }

    std::string take(std::size_t count) {
        std::string taken(bytes_.peek(count).substr(0, count));
        if (taken.size() < count) {
            fail_damaged();
        }
        bytes_.skip(count);
        return taken;
    }

    /// What follows `key` in the dictionary.
    std::string_view value_of(std::string_view header, std::string_view key) const {
        const std::size_t colon = header.find(':', header.find(key));
        if (colon == scan::npos) {
            fail_damaged();
        }
        return scan::trim_left(header.substr(colon + 1));
    }

    double value_at(const char* item) const {
        std::uint64_t bits = static_cast<unsigned char>(item[big_endian_ ? 0 : item_size_ - 1]);
        const bool negative = kind_ != 'u' && bits >= 0x80;
        for (std::size_t i = 1; i < item_size_; ++i) {
            bits = (bits << 8U) |
                   static_cast<unsigned char>(item[big_endian_ ? i : item_size_ - 1 - i]);
        }
        if (kind_ == 'b') {
            return bits != 0 ? 1 : 0; // Pillow's are 255.
        }
        if (kind_ != 'f') {
            return negative ? -static_cast<double>(
                                  -bits & low_bits(8 * static_cast<std::int64_t>(item_size_)))
                            : static_cast<double>(bits);
        }
        if (item_size_ == 2) {
            const auto exponent = static_cast<int>((bits >> 10U) & 31U);
            const double size =
                std::ldexp((bits & 1023U) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
            return negative ? -size : size;
        }
        return item_size_ == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                               : std::bit_cast<double>(bits);
    }

    unsigned state_at(const char* item, int states, std::int64_t x, std::int64_t y) {
        const double value = value_at(item);
        const bool is_state = value >= 0 && value < 256 && static_cast<int>(value) == value;
        if (!is_state ||
            (states == 2 ? !live_.allows(static_cast<unsigned>(value)) : value >= states)) {
            input_.fail(fmt::format("row {}, column {} is {}, {}", y + 1, x + 1, value,
                                    live_.what_it_must_be(states, is_state)));
        }
        return static_cast<unsigned>(value);
    }

    /// The usual case: bytes of 0 and 1 along a row, eight at a time. Returns how many it took,
    /// which is never the last of the row or of `items`.
    std::size_t copy_plain_bytes(std::string_view items, std::int64_t x, std::int64_t y,
                                 Bitmap& plane) {
        if (item_size_ != 1 || fortran_order_ || is_turned() || live_.is_255()) {
            return 0;
        }
        const std::size_t end = std::min<std::size_t>(items.size(), shape_[2] - x);
        std::size_t done = 0;
        Word seen = 0;
        for (Word eight = 0; done + sizeof eight < end; done += sizeof eight) {
            std::memcpy(&eight, &items[done], sizeof eight);
            if ((eight & ~0x0101010101010101U) != 0) {
                break;
            }
            seen |= eight;
            merge_word_at(plane.row(y), x + static_cast<std::int64_t>(done),
                          gather_low_bits(eight));
        }
        live_.allows(seen != 0 ? 1 : 0);
        return done;
    }

    /// Reads every item, so that a cut file or a bad checksum shows, and keeps those of the boards
    /// from `first` on that `stack` has planes for.
    void read_items(std::int64_t first, int states, std::span<std::vector<Bitmap>> stack) {
        const std::array<std::size_t, 3> fastest_first = fortran_order_
                                                             ? std::array<std::size_t, 3>{0, 1, 2}
                                                             : std::array<std::size_t, 3>{2, 1, 0};
        std::array<std::int64_t, 3> index{};
        for (std::int64_t left =
                 shape_[1] == 0 || shape_[2] == 0 ? 0 : shape_[0] * shape_[1] * shape_[2];
             left > 0;) {
            const std::int64_t count =
                std::min<std::int64_t>(left, ByteReader::chunk_size / item_size_);
            const std::string items = take(static_cast<std::size_t>(count) * item_size_);
            for (std::size_t at = 0; at < items.size(); at += item_size_) {
                if (auto [which, y, x] = index;
                    which >= first && which - first < std::ssize(stack)) {
                    std::vector<Bitmap>& planes = stack[which - first];
                    const std::size_t done =
                        copy_plain_bytes(std::string_view(items).substr(at), x, y, planes[0]);
                    at += done;
                    x = index[2] += static_cast<std::int64_t>(done);
                    unsigned bits = state_at(&items[at], states, x, y);
                    if (is_turned()) {
                        std::swap(x, y);
                    }
                    for (Bitmap& plane : planes) {
                        plane.row(y)[x / word_bits] |= Word{bits & 1U} << (x % word_bits);
                        bits >>= 1U;
                    }
                }
                for (const std::size_t axis : fastest_first) {
                    if (++index[axis] < shape_[axis]) {
                        break;
                    }
                    index[axis] = 0;
                }
            }
            left -= count;
        }
        if (const std::string_view after = bytes_.peek(npy_magic.size());
            after.starts_with(npy_magic)) {
            input_.fail(
                "several arrays were saved to this file; join them with numpy.stack, and save "
                "that");
        } else if (!after.empty()) {
            fail_damaged();
        }
    }

    Input& input_;
    ByteReader& bytes_;
    /// Boards, rows and columns.
    std::array<std::int64_t, 3> shape_{1, 0, 0};
    std::size_t item_size_ = 1;
    char kind_ = 'u';
    bool big_endian_ = false;
    bool fortran_order_ = false;
    LiveValue live_;
};

void write_npy_array(std::span<const Cells> boards, const Rect& frame, bool is_stack, Sink& sink) {
    std::string header =
        fmt::format("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}{}, {}), }}",
                    is_stack ? fmt::format("{}, ", boards.size()) : "", frame.height.to_string(),
                    frame.width.to_string());
    constexpr std::size_t header_length = 118; // So that the items start at a multiple of 64.
    header.resize(header_length - 1, ' ');
    sink.write(std::string(npy_magic) + std::string{1, 0, header_length, 0} + header + "\n");
    for (const Cells& cells : boards) {
        write_text_rows(cells, frame, {.symbols = {"\0\1", 2}}, sink);
    }
}

} // namespace

std::optional<Loaded> stream_npy(Input& input) {
    return NpyReader(input).read();
}

bool is_array_but_no_board(Input input) {
    return input.bytes.peek(npy_magic.size()).starts_with(npy_magic) &&
           NpyReader(input).read_header();
}

void write_npy(const Pattern& pattern, Sink& sink) {
    write_npy_array({&PatternAccess::cells(pattern), 1}, frame_of(pattern), /*is_stack=*/false,
                    sink);
}

void NpyStack::add(const Pattern& pattern) {
    if (const auto why = why_unwritable(pattern, Format::npy)) {
        throw Error(*why);
    }
    const Rect own = frame_of(pattern);
    Rect frame = frame_;
    if (pattern.grid().is_board() && !boards_.empty() && own != frame) {
        throw Error("npy cannot hold boards of different sizes; use json or pbm");
    }
    if (own.width * own.height != 0 || pattern.grid().is_board()) {
        frame = frame.width * frame.height == 0 ? own : hull_of(frame, own);
    }
    bytes_ += static_cast<double>(PatternAccess::cells(pattern).bytes());
    check_room(boards_.size() + 1, frame, bytes_);
    frame_ = frame;
    boards_.push_back(PatternAccess::cells(pattern));
}

void NpyStack::check_room(const Pattern& first, const Integer& count) const {
    // A full board stays a bitmap, but a pattern on the plane may dwindle.
    const Grid& grid = first.grid();
    const double bytes = std::min(static_cast<double>(PatternAccess::cells(first).bytes()),
                                  Bitmap::bytes_needed(grid.width(), grid.height()));
    check_room(count, frame_of(first), count.to_double() * bytes);
}

void NpyStack::check_room(const Integer& count, const Rect& frame, double bytes) const {
    // The other half is the engine's.
    check_memory(fmt::format("an array of {} generations", abbreviated(count)),
                 2 * (bytes + (count.to_double() * (sizeof(Cells) + sizeof(Bitmap)))), memory_,
                 "write PBM, which takes them one at a time");
    // Boards that are held bit by bit are never too large to be saved cell by cell.
    const std::int64_t most = entry_of(Format::npy).holds.most_cells;
    if (const Integer cells = count * frame.width * frame.height;
        cells > most && cells.to_double() > 8 * bytes) {
        throw Error(fmt::format("{} generations of {} x {} cells are too large for npy, whose "
                                "limit is {} cells in all; save fewer, or save them as rle or mc",
                                abbreviated(count), abbreviated(frame.width),
                                abbreviated(frame.height), most));
    }
}

void NpyStack::write(Sink& sink) const {
    write_npy_array(boards_, frame_, /*is_stack=*/true, sink);
}

} // namespace vivace::detail
