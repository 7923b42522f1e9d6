#include "viewer/server/connection.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include <boost/beast/http/parser.hpp>
#include <fmt/core.h>

namespace vivace::viewer {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;

constexpr std::size_t piece_size = 1 << 16;
constexpr std::chrono::milliseconds look_interval{100};

} // namespace

Connection::Connection(asio::ip::tcp::acceptor& listener, const std::atomic<bool>& is_closing)
    : is_closing_(is_closing) {
    listener.accept(socket_);
    socket_.set_option(asio::ip::tcp::no_delay(true));
    socket_.non_blocking(true);
}

template <class Start>
std::size_t Connection::await(Start start) {
    std::size_t moved = 0;
    start([&](boost::system::error_code /*error*/, std::size_t size) { moved = size; });
    context_.restart();
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(10);
    while (!context_.stopped()) {
        if (is_closing_ || Clock::now() > deadline) {
            socket_.close();
        }
        context_.run_for(look_interval);
    }
    if (moved == 0) {
        throw ConnectionLost();
    }
    return moved;
}

std::optional<Head> Connection::read_head() {
    has_responded_ = false;
    http::request_parser<http::empty_body> parser;
    parser.header_limit(piece_size); // Other programs on localhost may have set many cookies.
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    for (boost::beast::error_code error; !parser.is_header_done();) {
        if (unread_.empty() || error == http::error::need_more) {
            std::array<char, 4096> piece{};
            unread_.append(piece.data(), receive(piece));
        }
        unread_.erase(0, parser.put(asio::const_buffer(unread_.data(), unread_.size()), error));
        if (error && error != http::error::need_more) {
            return std::nullopt;
        }
    }
    body_left_ = parser.content_length().value_or(0);
    awaits_continue_ = parser.get()[http::field::expect] == "100-continue";
    keeps_alive_ = parser.keep_alive();
    // Not at once: the client of a quick request may merely have closed its own half.
    next_look_ = Clock::now() + look_interval;
    return parser.release();
}

std::size_t Connection::read_body(std::span<char> buffer) {
    if (std::exchange(awaits_continue_, false)) {
        write("HTTP/1.1 100 Continue\r\n\r\n");
    }
    buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), body_left_));
    std::size_t got = unread_.copy(buffer.data(), buffer.size());
    unread_.erase(0, got);
    if (got == 0 && !buffer.empty()) {
        got = receive(buffer);
    }
    body_left_ -= got;
    return got;
}

void Connection::respond(int status, std::string_view type, std::string_view body) {
    write_head(status, type, body.size());
    write(body);
}

void Connection::turn_away(int status, std::string_view type, std::string_view body) {
    body_left_ = 0;
    keeps_alive_ = false;
    respond(status, type, body);
    socket_.shutdown(asio::socket_base::shutdown_send);
    // Closing with bytes unread would reset the connection, and the response would be lost.
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(2);
    for (std::string piece(piece_size, '\0'); Clock::now() < deadline;) {
        receive(piece);
    }
}

void Connection::write_head(int status, std::string_view type, std::uint64_t length) {
    if (std::exchange(has_responded_, true)) {
        throw ConnectionLost(); // A reply has failed midway. The client can tell by the length.
    }
    // A client that is still sending would not hear a response.
    for (std::string piece; body_left_ > 0;) {
        piece.resize(piece_size);
        read_body(piece);
    }
    write(fmt::format("HTTP/1.1 {} {}\r\n"
                      "Content-Type: {}\r\n"
                      "Content-Length: {}\r\n"
                      "Connection: {}\r\n"
                      "Content-Security-Policy: default-src 'self'; base-uri 'none'; "
                      "form-action 'none'; frame-ancestors 'none'\r\n"
                      "X-Content-Type-Options: nosniff\r\n"
                      "Referrer-Policy: same-origin\r\n"
                      "Cache-Control: no-store\r\n\r\n",
                      status, status == 200 ? "OK" : "Refused", type, length,
                      keeps_alive_ ? "keep-alive" : "close"));
}

void Connection::write(std::string_view bytes) {
    while (!bytes.empty()) {
        bytes.remove_prefix(await([&](auto done) {
            socket_.async_write_some(asio::buffer(bytes.data(), bytes.size()), done);
        }));
    }
}

bool Connection::is_abandoned() {
    if (Clock::now() > next_look_) {
        char next = 0;
        boost::system::error_code error;
        socket_.receive(asio::buffer(&next, 1), asio::socket_base::message_peek, error);
        if (is_closing_ || (error && error != asio::error::would_block)) {
            return true;
        }
        next_look_ = Clock::now() + look_interval;
    }
    return false;
}

std::size_t Connection::receive(std::span<char> buffer) {
    return await([&](auto done) {
        socket_.async_read_some(asio::buffer(buffer.data(), buffer.size()), done);
    });
}

} // namespace vivace::viewer
