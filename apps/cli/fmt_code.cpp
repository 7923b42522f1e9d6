// The program's own copy of the code in fmt's shared library, which would load the shared C++
// library with it: see CMakeLists.txt. Whatever is missing here is still found there.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace {

[[gnu::used]] std::string (*const kept)(fmt::string_view, fmt::format_args) = &fmt::vformat;

} // namespace
