// Steps part of an image in place: any strided buffer of bools or integers is a board.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include <vivace/vivace.hpp>

int main() {
    constexpr std::size_t image_width = 32;
    std::vector<std::uint8_t> image(image_width * 8);
    for (const std::size_t cell : {1, 34, 64, 65, 66}) { // A glider.
        image[cell] = 1;
    }
    const std::vector<std::uint8_t> start = image;

    // The left 8 x 8 pixels, as a torus. A glider goes once round it in 32 generations.
    const vivace::MatrixView<std::uint8_t> board{
        .data = image.data(), .rows = 8, .columns = 8, .row_stride = image_width};
    vivace::step(board,
                 {.generations = vivace::Integer::parse("10^30"), .edges = vivace::Edges::wrap});

    const bool is_back = image == start;
    std::cout << "After 10^30 generations the glider is " << (is_back ? "back home" : "away")
              << ".\n";
    return is_back ? 0 : 1;
}
