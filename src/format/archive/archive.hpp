/// Zips: Golly's, whose patterns come with their rule files, and NumPy's `.npz`.
///
/// The archive is held in memory, and only the files that are wanted are unpacked, as streams.
/// Their names tell patterns from scripts and prose, and are never used as paths.
#pragma once

#include "format/input.hpp"

namespace vivace::detail {

/// Of several pattern files, the `pick` option takes one; of a lone one, it takes one of its
/// patterns.
Loaded load_archive(Input& input, Loaded (*load_member)(Input));

} // namespace vivace::detail
