/// fmt's library is not built for WebAssembly, and its header-only form is slow to compile. So this
/// file alone takes that form, without inlining, and the others link to the functions that it uses.

#define FMT_HEADER_ONLY
#include <iterator>
#include <string>

#include <fmt/core.h>

[[gnu::used]] std::string use_fmt(fmt::string_view text, fmt::format_args arguments) {
    std::string result = fmt::vformat(text, arguments);
    fmt::vformat_to(std::back_inserter(result), text, arguments);
    return result;
}
