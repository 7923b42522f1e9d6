/// What the page can ask of the session. It is private to the two of them, and knows neither HTTP
/// nor WebAssembly: a transport hands it a route, the bytes of a request and a place for the reply.
///
/// A message, either way, is one line of JSON and then any bytes: a file, or pixels. Numbers that
/// may be large travel as strings. No route takes the name of a file on this machine.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/text/advice.hpp"
#include "format/bytes/byte_reader.hpp"
#include "format/streams.hpp"
#include "viewer/session/session.hpp"

namespace vivace::viewer {

/// The largest file that goes in or out.
constexpr std::uint64_t largest_file = std::uint64_t{256} << 20U;
constexpr std::size_t longest_fields = 1 << 20;

/// Where a reply goes.
class Outlet : public detail::Sink {
public:
    /// Comes before the first `write`.
    virtual void begin(std::uint64_t size) = 0;
    /// Whether nobody waits for the reply any more, which cancels a long request.
    virtual bool is_abandoned() { return false; }
    void commit() final {}
};

struct ApiOptions {
    UniverseOptions universe{};
    /// Where to look for rule files, and whether questions are about a History rule's states.
    std::vector<std::string> rule_folders{};
    bool keep_states = false;
    detail::Playback::Driver driver = detail::Playback::Driver::own_thread;
    /// What messages call the memory limit, which the page cannot change.
    std::string memory_option = "the memory that vivace view starts with";
};

struct Workspace;

/// Safe to use from several threads.
class Api {
public:
    Api(Moment first, const ApiOptions& options);
    Api(const Api&) = delete;
    Api& operator=(const Api&) = delete;
    ~Api();

    /// Returns the reason, for the user, if it refuses; then nothing has changed. A long reply can
    /// also fail after it has begun.
    std::optional<std::string> answer(std::string_view route, detail::ByteReader request,
                                      Outlet& reply);
    /// These two are `Playback`'s.
    bool wait(std::chrono::milliseconds patience);
    void interrupt();
    /// As `Session::unexported_edits`, each with a format that holds it.
    std::vector<std::pair<Kept, Format>> unexported_edits();

private:
    std::unique_ptr<Workspace> workspace_;
};

} // namespace vivace::viewer
