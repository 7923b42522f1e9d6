/// Serves the page and its `Api` over HTTP, to the user who started it and nobody else.
///
/// - It listens on loopback, so other machines cannot connect.
/// - Every API request must carry the random token of the URL, so other users of this machine, and
///   other sites open in the browser, cannot use it.
/// - `Host` must name loopback, which defeats DNS rebinding, and `Origin` must be the page's own.
/// - The page comes out of the program itself: no path in a request ever reaches the file system.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "viewer/session/api.hpp"

namespace vivace::viewer {

class Server {
public:
    /// Port 0 means any free one. Throws `Error` if the port cannot be had.
    Server(Api& api, int port);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    std::string url() const;
    /// Asks `should_stop` every 50 ms, and then returns once all requests have ended.
    void serve_until(const std::function<bool()>& should_stop);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace vivace::viewer
