/// The fields are those of the GIF89a specification. giflib is not built for WebAssembly.

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "core/work.hpp"
#include "render/encoders.hpp"

namespace vivace::detail {
namespace {

std::string two_bytes(long number) {
    return {static_cast<char>(number), static_cast<char>(number >> 8)};
}

/// Compresses by LZW: each code stands for an earlier code's pixels and one more, until the table
/// is full.
class GifWriter final : public FrameWriter {
public:
    GifWriter(Sink& sink, const Shot& shot, const Palette& palette)
        : sink_(sink), inks_(static_cast<unsigned>(palette.size())),
          shown_(static_cast<std::size_t>(shot.width) * shot.height, ink::unchanged),
          longer_(palette.size() * codes) {
        using namespace std::string_literals;
        std::string head = "GIF89a" + two_bytes(shot.width) + two_bytes(shot.height) +
                           two_bytes(0xf0 + std::countr_zero(inks_) - 1) + '\0';
        for (const auto& [red, green, blue] : palette) {
            head += {static_cast<char>(red), static_cast<char>(green), static_cast<char>(blue)};
        }
        sink_.write(head + "!\xff\x0bNETSCAPE2.0\3\1\0\0\0"s); // It loops for ever.
    }

    void add_frame(Picture& picture, double seconds) override {
        using namespace std::string_literals;
        // The frame stays beneath the next, and one ink is transparent.
        sink_.write("!\xf9\4\5" + two_bytes(std::lround(100 * seconds)) +
                    two_bytes(ink::unchanged) + ",\0\0\0\0"s + two_bytes(picture.width()) +
                    two_bytes(picture.height()) + two_bytes(std::countr_zero(inks_) << 8));
        clear_table();
        restart();
        unsigned run = codes; // None yet.
        auto shown = shown_.begin();
        for (std::int32_t y = 0; y < picture.height(); ++y) {
            check_limits();
            for (const Ink now : picture.row(y)) {
                const Ink change = std::exchange(*shown++, now) == now ? ink::unchanged : now;
                run = run == codes ? change : extended(run, change);
            }
        }
        put_run(run, 0);
        put(inks_ + 1); // The end.
        put_bits(0, (8 - held_bits_) % 8);
        write_block();
        sink_.write("\0"s);
    }

    void finish() override { sink_.write(";"); }

private:
    static constexpr unsigned codes = 4096;

    /// The code for the pixels of `run` and then `ink`; or if there is none, a new run.
    unsigned extended(unsigned run, Ink ink) {
        const unsigned place = (ink * codes) + run;
        if (longer_[place] != 0) {
            return longer_[place];
        }
        longer_[place] = static_cast<std::uint16_t>(next_code());
        put_run(run, place);
        return ink;
    }

    /// The inks come first, then the codes that restart and end.
    unsigned next_code() const { return inks_ + 2 + static_cast<unsigned>(places_.size()); }

    void put_run(unsigned run, unsigned place) {
        put(run);
        places_.push_back(place);
        if (next_code() == codes) {
            restart();
        }
    }

    void restart() {
        put(inks_);
        clear_table();
    }

    void clear_table() {
        std::ranges::for_each(places_, [&](unsigned place) { longer_[place] = 0; });
        places_.clear();
    }

    void put(unsigned code) { put_bits(code, static_cast<int>(std::bit_width(next_code() - 1))); }

    void put_bits(unsigned bits, int count) {
        held_ |= bits << held_bits_;
        for (held_bits_ += count; held_bits_ >= 8; held_bits_ -= 8) {
            if (block_.size() == UINT8_MAX) {
                write_block();
            }
            block_ += static_cast<char>(std::exchange(held_, held_ >> 8));
        }
    }

    void write_block() {
        sink_.write(static_cast<char>(block_.size()) + block_);
        block_.clear();
    }

    Sink& sink_;
    unsigned inks_;
    std::vector<Ink> shown_;
    std::vector<std::uint16_t> longer_; // For each ink and code.
    std::vector<unsigned> places_;      // Of each new code in `longer_`.
    std::string block_;
    unsigned held_ = 0;
    int held_bits_ = 0;
};

} // namespace

std::unique_ptr<FrameWriter> gif_writer(Sink& sink, const Shot& shot, const Palette& palette) {
    return std::make_unique<GifWriter>(sink, shot, palette);
}

} // namespace vivace::detail
