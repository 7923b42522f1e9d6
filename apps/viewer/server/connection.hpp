/// One client's socket, as HTTP/1.1 requests and responses. Boost.Beast reads the heads. Bodies
/// always state their length, and pass through in pieces.
///
/// The session's calls block, so these do too: each starts an operation of Boost.Asio, and runs the
/// connection's own context until that ends or its time is up.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

#include "viewer/session/api.hpp"

namespace vivace::viewer {

/// The client has gone or has been silent for ten seconds, or the server is closing.
class ConnectionLost : public std::runtime_error {
public:
    ConnectionLost() : std::runtime_error("the connection was lost") {}
};

/// A request's line and headers.
using Head = boost::beast::http::request<boost::beast::http::empty_body>;

/// Reading and writing throw `ConnectionLost`.
class Connection final : public Outlet {
public:
    /// Takes the client that waits at `listener`. Throws `boost::system::system_error`.
    Connection(boost::asio::ip::tcp::acceptor& listener, const std::atomic<bool>& is_closing);

    /// Nothing if it is not HTTP.
    std::optional<Head> read_head();
    std::uint64_t body_left() const { return body_left_; }
    /// Fills the start of `buffer` and says how much; 0 is the end of the body.
    std::size_t read_body(std::span<char> buffer);

    void respond(int status, std::string_view type, std::string_view body);
    /// Responds without reading the request's body, and ends the connection.
    void turn_away(int status, std::string_view type, std::string_view body);
    bool keeps_alive() const { return keeps_alive_; }

    void begin(std::uint64_t size) override { write_head(200, "application/octet-stream", size); }
    void write(std::string_view bytes) override;
    bool is_abandoned() override;

private:
    using Clock = std::chrono::steady_clock;

    void write_head(int status, std::string_view type, std::uint64_t length);
    std::size_t receive(std::span<char> buffer);
    /// `start` is given the handler of a read or a write. Returns how many bytes moved.
    template <class Start>
    std::size_t await(Start start);

    const std::atomic<bool>& is_closing_;
    boost::asio::io_context context_;
    boost::asio::ip::tcp::socket socket_{context_};
    /// Received along with the head, and not yet used.
    std::string unread_;
    std::uint64_t body_left_ = 0;
    bool awaits_continue_ = false;
    bool keeps_alive_ = true;
    bool has_responded_ = false;
    /// When to look again whether the client is still there.
    Clock::time_point next_look_;
};

} // namespace vivace::viewer
