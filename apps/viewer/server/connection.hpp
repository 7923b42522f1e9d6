/// One client's socket, as HTTP/1.1 requests and responses. Boost.Beast reads and writes the heads.
/// Bodies always state their length, and pass through in pieces.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace vivace::viewer {

/// The client has gone, or has been silent for ten seconds.
class ConnectionLost : public std::runtime_error {
public:
    ConnectionLost() : std::runtime_error("the connection was lost") {}
};

/// What the server needs of a request's line and headers.
struct Head {
    std::string method;
    /// Without the query.
    std::string path;
    std::string host;
    std::optional<std::string> origin;
    std::string token;
    std::optional<std::uint64_t> length;
    /// Chunked or compressed.
    bool is_encoded = false;
    bool keeps_alive = false;
};

/// Reading and writing throw `ConnectionLost`. The caller closes the socket.
class Connection {
public:
    explicit Connection(int socket);

    /// Nothing if it is not HTTP.
    std::optional<Head> read_head();
    /// Fills the start of `buffer` and says how much; 0 is the end of the body.
    std::size_t read_body(std::span<char> buffer);
    /// A client that is still sending would not hear a response.
    void skip_body();

    void write_head(int status, std::string_view type, std::uint64_t length,
                    bool keeps_alive) const;
    void write(std::string_view bytes) const;
    /// Ends the connection without reading a request, but lets the client read the response.
    void hang_up() const;
    bool has_client_left() const;

private:
    std::size_t receive(std::span<char> buffer) const;

    int socket_;
    /// Received along with the head, and not yet used.
    std::string unread_;
    std::uint64_t body_left_ = 0;
    bool awaits_continue_ = false;
};

} // namespace vivace::viewer
