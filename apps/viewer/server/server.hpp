/// Serves the page and its `Api` over HTTP, to the user who started it and nobody else.
///
/// - It listens on loopback, so other machines cannot connect.
/// - Every API request must carry the random token of the URL, so other users of this machine, and
///   other sites open in the browser, cannot use it.
/// - `Host` must name loopback, which defeats DNS rebinding, and `Origin` must be the page's own.
/// - The page comes out of the program itself: no path in a request ever reaches the file system.
#pragma once

#include <memory>
#include <string>

#include "viewer/session/api.hpp"

namespace vivace::viewer {

/// Serves on threads of its own for as long as it lives.
class Server {
public:
    /// Port 0 means any free one. Throws `Error` if the port cannot be had.
    Server(Api& api, int port);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    const std::string& url() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace vivace::viewer
