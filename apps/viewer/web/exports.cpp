/// The session as a WebAssembly module. page/session/worker.js calls these functions, and supplies
/// the ones that they call.

#include <chrono>
#include <memory>

#include <emscripten.h>

#include <vivace/io.hpp>

#include "viewer/session/api.hpp"

// clang-format off
EM_JS(std::size_t, read_request, (char* buffer, std::size_t size), {
    return Module['exchange'].read(HEAPU8.subarray(buffer, buffer + size));
})
EM_JS(void, begin_reply, (std::size_t size), { Module['exchange'].begin(size); })
EM_JS(void, write_reply, (const char* bytes, std::size_t size), {
    Module['exchange'].write(HEAPU8.subarray(bytes, bytes + size));
})
// clang-format on

namespace vivace::viewer {
namespace {

class ScriptOutlet final : public Outlet {
public:
    void begin(std::uint64_t size) override { begin_reply(static_cast<std::size_t>(size)); }
    void write(std::string_view bytes) override { write_reply(bytes.data(), bytes.size()); }
};

std::unique_ptr<Api> api;

} // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE void start_session(std::uint32_t mebibytes) {
    api = std::make_unique<Api>(
        Moment::starting_with(parse("gosper-gun"), "gosper-gun"),
        ApiOptions{.universe = {.threads = 1, .memory = std::uint64_t{mebibytes} << 20U},
                   .driver = detail::Playback::Driver::caller,
                   .memory_option = "?memory= in the address"});
}

/// Reads the route, which is `route_size` bytes, and then the request. Returns false if the reply
/// is a refusal.
EMSCRIPTEN_KEEPALIVE bool answer(std::size_t route_size, std::size_t request_size) {
    std::string route(route_size, '\0');
    read_request(route.data(), route.size());
    const auto fill = [](std::span<char> buffer) {
        return read_request(buffer.data(), buffer.size());
    };
    ScriptOutlet outlet;
    const auto refusal = api->answer(route, detail::ByteReader(fill, request_size), outlet);
    if (refusal) {
        outlet.begin(refusal->size());
        outlet.write(*refusal);
    }
    return !refusal;
}

/// Runs a stretch of the step, if there is one. Returns whether it is over.
EMSCRIPTEN_KEEPALIVE bool work(int milliseconds) {
    return api->wait(std::chrono::milliseconds(milliseconds));
}

} // extern "C"
} // namespace vivace::viewer
