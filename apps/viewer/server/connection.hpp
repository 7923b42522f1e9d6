/// One client's socket, as HTTP/1.1 requests and responses. Boost.Beast reads and writes the heads.
/// Bodies always state their length, and pass through in pieces.
///
/// The session's calls block, so these do too: each starts an operation of Boost.Asio, and runs the
/// connection's own context until that ends or its time is up.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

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

/// Reading and writing throw `ConnectionLost`.
class Connection {
public:
    /// Takes the client that waits at `listener`. Throws `boost::system::system_error`.
    explicit Connection(boost::asio::ip::tcp::acceptor& listener);

    /// Makes the present or the next read or write fail. Only this is safe on another thread.
    void cut();
    void close();

    /// Nothing if it is not HTTP.
    std::optional<Head> read_head();
    /// Fills the start of `buffer` and says how much; 0 is the end of the body.
    std::size_t read_body(std::span<char> buffer);
    /// A client that is still sending would not hear a response.
    void skip_body();

    void write_head(int status, std::string_view type, std::uint64_t length, bool keeps_alive);
    void write(std::string_view bytes);
    /// Ends the connection without reading a request, but lets the client read the response.
    void hang_up();
    bool has_client_left();

private:
    std::size_t receive(std::span<char> buffer);
    /// `start` is given the handler of a read or a write. Returns how many bytes moved.
    template <class Start>
    std::size_t await(Start start);

    boost::asio::io_context context_;
    boost::asio::ip::tcp::socket socket_{context_};
    /// Received along with the head, and not yet used.
    std::string unread_;
    std::uint64_t body_left_ = 0;
    bool awaits_continue_ = false;
};

} // namespace vivace::viewer
