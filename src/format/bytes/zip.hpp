/// The files in a zip archive, each as a stream of bytes.
#pragma once

#include <vector>

#include "format/bytes/byte_reader.hpp"

namespace vivace::detail {

struct ZipMember {
    /// With its folders.
    std::string name;
    /// Ends the reading of the member that was opened before. Reading throws `Error` if the data is
    /// damaged, and never gives more than the size that the archive states.
    std::function<ByteReader()> open;
};

/// Both must outlive the members. Throws `Error`, naming `name`, if the archive is damaged.
std::vector<ZipMember> list_zip(std::string_view archive, std::string_view name);

} // namespace vivace::detail
