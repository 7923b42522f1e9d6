#include "viewer/server/connection.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <limits>
#include <utility>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>

namespace vivace::viewer {
namespace {

namespace http = boost::beast::http;

constexpr std::size_t piece_size = 1 << 16;

std::string text_of(boost::beast::string_view view) {
    return {view.data(), view.size()};
}

} // namespace

Connection::Connection(int socket) : socket_(socket) {
    const timeval patience{.tv_sec = 10, .tv_usec = 0};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    const int yes = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
}

std::optional<Head> Connection::read_head() {
    http::request_parser<http::empty_body> parser;
    parser.header_limit(piece_size); // Other programs on localhost may have set many cookies.
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    for (boost::beast::error_code error; !parser.is_header_done();) {
        if (unread_.empty() || error == http::error::need_more) {
            std::array<char, 4096> piece{};
            unread_.append(piece.data(), receive(piece));
        }
        unread_.erase(0,
                      parser.put(boost::asio::const_buffer(unread_.data(), unread_.size()), error));
        if (error && error != http::error::need_more) {
            return std::nullopt;
        }
    }
    const auto& request = parser.get();
    const auto has = [&](http::field field) { return request.count(field) > 0; };
    const auto length = parser.content_length();
    body_left_ = length.value_or(0);
    awaits_continue_ = request[http::field::expect] == "100-continue";
    return Head{
        .method = text_of(request.method_string()),
        .path = text_of(request.target().substr(0, request.target().find('?'))),
        .host = text_of(request[http::field::host]),
        .origin = has(http::field::origin) ? std::optional(text_of(request[http::field::origin]))
                                           : std::nullopt,
        .token = text_of(request["X-Vivace-Token"]),
        .length = length ? std::optional(*length) : std::nullopt,
        .is_encoded = has(http::field::transfer_encoding) || has(http::field::content_encoding),
        .keeps_alive = request.keep_alive()};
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

void Connection::skip_body() {
    for (std::string piece; body_left_ > 0;) {
        piece.resize(piece_size);
        read_body(piece);
    }
}

void Connection::write_head(int status, std::string_view type, std::uint64_t length,
                            bool keeps_alive) const {
    http::response<http::empty_body> response;
    response.result(static_cast<unsigned>(status));
    response.set(http::field::content_type, std::string(type));
    response.content_length(length);
    response.keep_alive(keeps_alive);
    response.set("Content-Security-Policy",
                 "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
    response.set("X-Content-Type-Options", "nosniff");
    response.set("Referrer-Policy", "same-origin");
    response.set(http::field::cache_control, "no-store");
    const http::fields::writer head(response, response.version(), response.result_int());
    write(boost::beast::buffers_to_string(head.get()));
}

void Connection::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            throw ConnectionLost();
        }
        bytes.remove_prefix(std::max<ssize_t>(sent, 0));
    }
}

void Connection::hang_up() const {
    shutdown(socket_, SHUT_WR);
    // Closing with bytes unread would reset the connection, and the response would be lost.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    for (std::string piece(piece_size, '\0'); std::chrono::steady_clock::now() < deadline;) {
        receive(piece);
    }
}

bool Connection::has_client_left() const {
    pollfd watch{.fd = socket_, .events = POLLRDHUP, .revents = 0};
    return poll(&watch, 1, 0) > 0;
}

std::size_t Connection::receive(std::span<char> buffer) const {
    while (true) {
        const ssize_t got = recv(socket_, buffer.data(), buffer.size(), 0);
        if (got > 0) {
            return static_cast<std::size_t>(got);
        }
        if (got == 0 || errno != EINTR) {
            throw ConnectionLost();
        }
    }
}

} // namespace vivace::viewer
