#include "viewer/server/connection.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>

namespace vivace::viewer {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;

constexpr std::size_t piece_size = 1 << 16;

std::string text_of(boost::beast::string_view view) {
    return {view.data(), view.size()};
}

} // namespace

Connection::Connection(asio::ip::tcp::acceptor& listener) {
    listener.accept(socket_);
    socket_.set_option(asio::ip::tcp::no_delay(true));
    socket_.non_blocking(true);
}

void Connection::cut() {
    asio::post(context_, [this] { close(); });
}

void Connection::close() {
    socket_.close();
}

template <class Start>
std::size_t Connection::await(Start start) {
    std::size_t moved = 0;
    start([&](boost::system::error_code /*error*/, std::size_t size) { moved = size; });
    context_.restart();
    context_.run_for(std::chrono::seconds(10));
    if (!context_.stopped()) {
        close();
        context_.run();
    }
    if (moved == 0) {
        throw ConnectionLost();
    }
    return moved;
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
        unread_.erase(0, parser.put(asio::const_buffer(unread_.data(), unread_.size()), error));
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
                            bool keeps_alive) {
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

void Connection::write(std::string_view bytes) {
    while (!bytes.empty()) {
        bytes.remove_prefix(await([&](auto done) {
            socket_.async_write_some(asio::buffer(bytes.data(), bytes.size()), done);
        }));
    }
}

void Connection::hang_up() {
    socket_.shutdown(asio::socket_base::shutdown_send);
    // Closing with bytes unread would reset the connection, and the response would be lost.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    for (std::string piece(piece_size, '\0'); std::chrono::steady_clock::now() < deadline;) {
        receive(piece);
    }
}

bool Connection::has_client_left() {
    context_.restart();
    context_.poll(); // It may have been cut.
    char next = 0;
    boost::system::error_code error;
    socket_.receive(asio::buffer(&next, 1), asio::socket_base::message_peek, error);
    return error && error != asio::error::would_block;
}

std::size_t Connection::receive(std::span<char> buffer) {
    return await([&](auto done) {
        socket_.async_read_some(asio::buffer(buffer.data(), buffer.size()), done);
    });
}

} // namespace vivace::viewer
