/// Netpbm's grey maps (P2, P5), pixel maps (P3, P6) and arbitrary maps (P7). A file may hold
/// several. A grey map holds numbers, as a matrix does; the others are pictures.

#include <fmt/core.h>

#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/image/image.hpp"
#include "format/pbm/pbm.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

class NetpbmDecoder {
public:
    explicit NetpbmDecoder(ImageFile& file) : file_(file), input_(file.input()) {}

    void decode() {
        do {
            read_header(word()[1]);
            const Rule rule = input_.options.unnamed_rule();
            if (!input_.wants_next()) {
                for_each_row([](std::int64_t) {});
            } else if (layout_.holds_numbers && rule.states() > 2 &&
                       input_.options.image == ImageOptions()) {
                file_.add(read_states(rule));
            } else {
                Raster raster(layout_, input_);
                for_each_row([&](std::int64_t) { raster.add_row(row_); });
                file_.add(std::move(raster).board());
            }
        } while (another_image_follows(input_, "23567", layout_.width, layout_.height, !is_plain_,
                                       header_ended_in_crlf_));
    }

private:
    /// Empty at the end. What ends it is left, and is a space or starts a comment.
    std::string word() {
        constexpr std::size_t longest = 24;
        skip_netpbm_filler(input_);
        std::string_view ahead = input_.bytes.peek(longest).substr(0, longest);
        std::string text(
            scan::take_while(ahead, [](char c) { return !scan::space(c) && c != '#'; }));
        input_.bytes.skip(text.size());
        return text;
    }

    std::int64_t number(std::string_view what, std::int64_t least, std::int64_t most) {
        const std::string text = word();
        if (text.empty()) {
            input_.fail("the image is cut off, or its header is wrong");
        }
        const auto value = scan::all_digits(text) ? scan::to_int64(text) : std::nullopt;
        if (!value || *value < least || *value > most) {
            input_.fail(fmt::format("{} is {}, but must be {} to {}", what, quoted_excerpt(text),
                                    least, most));
        }
        return *value;
    }

    void read_field(std::string_view key) {
        constexpr std::int64_t any_side = 999'999'999'999;
        if (key == "WIDTH") {
            layout_.width = number("the width", 0, any_side);
        } else if (key == "HEIGHT") {
            layout_.height = number("the height", 0, any_side);
        } else if (key == "DEPTH") {
            layout_.channels = static_cast<int>(number("the depth", 1, 4));
        } else if (key == "MAXVAL") {
            layout_.white = static_cast<int>(number("the highest value", 1, 65'535));
        } else if (key != "TUPLTYPE" || word().empty()) { // The depth says as much.
            input_.fail(fmt::format("the header has {} where a field or ENDHDR should be",
                                    quoted_excerpt(key)));
        }
    }

    void read_header(char kind) {
        is_plain_ = kind < '4';
        const bool is_grey = kind == '2' || kind == '5';
        layout_ = {.channels = is_grey ? 1 : 3, .holds_numbers = is_grey};
        if (kind == '7') {
            for (std::string key = word(); key != "ENDHDR"; key = word()) {
                read_field(key);
            }
        } else {
            for (const std::string_view key : {"WIDTH", "HEIGHT", "MAXVAL"}) {
                read_field(key);
            }
        }
        check_image_size(layout_, input_);
        if (!is_plain_) {
            const std::string_view ahead = input_.bytes.peek(2);
            header_ended_in_crlf_ = ahead.starts_with("\r\n");
            if (!scan::space(scan::first(ahead))) {
                input_.fail(
                    "the header must end in one space or line end, right after its last word");
            }
            input_.bytes.skip(1);
        }
    }

    template <class Visit>
    void for_each_row(Visit visit) {
        row_.resize(layout_.row_bytes());
        const std::size_t samples = layout_.width * layout_.channels;
        for (std::int64_t y = 0; y < layout_.height; ++y) {
            if (!is_plain_ && file_.read(row_) < row_.size()) {
                file_.fail("");
            }
            const std::string what = is_plain_ ? fmt::format("a value in row {}", y + 1) : "";
            for (std::size_t at = 0, byte = 0; at < samples && is_plain_; ++at) {
                const std::int64_t value = number(what, 0, layout_.white);
                if (layout_.white > 255) {
                    row_[byte++] = static_cast<std::uint8_t>(value / 256);
                }
                row_[byte++] = static_cast<std::uint8_t>(value);
            }
            if (!is_plain_ && layout_.white != 255) {
                require_at_most(layout_.white, y, "the header allows", "correct the header");
            }
            visit(y);
        }
    }

    void require_at_most(int most, std::int64_t y, std::string_view who,
                         std::string_view fix) const {
        for (std::int64_t at = 0; at < layout_.width * layout_.channels; ++at) {
            if (const int value = layout_.sample(row_, at); value > most) {
                input_.fail(fmt::format("row {}, column {} is {}, but {} 0 to {}; {}", y + 1,
                                        (at / layout_.channels) + 1, value, who, most, fix));
            }
        }
    }

    Pattern read_states(const Rule& rule) {
        check_memory(fmt::format("a {}x{} board", layout_.width, layout_.height),
                     (planes_for(rule.states()) + 1) *
                         Bitmap::bytes_needed(layout_.width, layout_.height),
                     input_.options.memory);
        StateBitmaps board(layout_.width, layout_.height, rule.states());
        std::vector<std::uint8_t> states(layout_.width);
        for_each_row([&](std::int64_t y) {
            require_at_most(rule.states() - 1, y, "the rule has states",
                            "set the `threshold` option to read it as dead and alive");
            for (std::size_t x = 0; x < states.size(); ++x) {
                states[x] = static_cast<std::uint8_t>(layout_.sample(row_, x));
            }
            board.set_row(y, states);
        });
        return board_under({.grid = Grid(layout_.width, layout_.height), .rule = rule},
                           std::move(board).build());
    }

    ImageFile& file_;
    Input& input_;
    PixelLayout layout_;
    bool is_plain_ = false;
    bool header_ended_in_crlf_ = false;
    std::vector<std::uint8_t> row_;
};

} // namespace

void decode_netpbm(ImageFile& file) {
    NetpbmDecoder(file).decode();
}

} // namespace vivace::detail
