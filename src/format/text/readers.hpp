/// The text formats: for each, a finder that tells its passages by their look, and a reader.
///
/// Finders are lenient and never throw; readers are strict. So a mistyped pattern is claimed by its
/// own format and gets that format's error, instead of being passed over as prose.
#pragma once

#include <cstddef>
#include <string_view>

#include <vivace/pattern.hpp>

#include "format/text/document.hpp"

namespace vivace::detail {

/// The most lines of prose that may surround rows which have no header to vouch for them.
constexpr std::size_t most_prose_lines = 30;

/// Patterns that announce themselves: by an RLE header, `#Life`, `#MCell`, `[M2]` or `P1`.
void find_announced(std::string_view text, const PassageVisitor& visit);
void find_apgcodes(std::string_view text, const PassageVisitor& visit);
void find_bare_rle(std::string_view text, const PassageVisitor& visit);
void find_bare_life(std::string_view text, const PassageVisitor& visit);
void find_bracketed(std::string_view text, const PassageVisitor& visit);
void find_pictures(std::string_view text, const PassageVisitor& visit);
void find_table(std::string_view text, const PassageVisitor& visit);

Pattern read_apgcode(const Document& document, const Passage& passage);
Pattern read_rle(const Document& document, const Passage& passage);
/// Life 1.05 and 1.06.
Pattern read_life(const Document& document, const Passage& passage);
Pattern read_mcell(const Document& document, const Passage& passage);
Pattern read_bracketed(const Document& document, const Passage& passage);
Pattern read_picture(const Document& document, const Passage& passage);
Pattern read_table(const Document& document, const Passage& passage);

} // namespace vivace::detail
