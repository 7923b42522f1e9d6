#include "viewer/server/server.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <list>
#include <optional>
#include <random>
#include <thread>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "page_files.hpp"
#include "platform/file.hpp"
#include "platform/pages.hpp"
#include "viewer/server/connection.hpp"

namespace vivace::viewer {
namespace {

using boost::asio::ip::tcp;

constexpr const char* loopback = "127.0.0.1";
constexpr std::string_view api_prefix = "/api/";
constexpr std::string_view plain_text = "text/plain; charset=utf-8";
constexpr std::size_t most_connections = 128;

struct Refusal {
    int status;
    std::string_view message;
};

std::string path_of(const Head& head) {
    return std::string(head.target().substr(0, head.target().find('?')));
}

std::string random_token() {
    std::random_device source;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

/// Takes the same time wherever the two differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
    unsigned difference = given.size() == secret.size() ? 0 : 1;
    for (std::size_t index = 0; index < std::min(given.size(), secret.size()); ++index) {
        difference |= static_cast<unsigned>(given[index] ^ secret[index]);
    }
    return difference == 0;
}

/// Any port will do, since a tunnel may forward another one.
bool names_loopback(std::string_view host) {
    const std::size_t colon = std::min(host.find(':'), host.size());
    const std::string_view name = host.substr(0, colon);
    return (name == loopback || name == "localhost") &&
           host.find_first_not_of("0123456789", colon + 1) == std::string_view::npos;
}

/// Judges a request by its head, before any of its body is read.
std::optional<Refusal> screen(const std::optional<Head>& head, std::uint64_t length,
                              std::string_view token) {
    if (!head) {
        return Refusal{400, "that is not an HTTP request"};
    }
    const auto has = [&](const char* name) { return head->count(name) > 0; };
    const auto field = [&](const char* name) { return std::string((*head)[name]); };
    if (!names_loopback(field("Host")) ||
        (has("Origin") && field("Origin") != "http://" + field("Host"))) {
        return Refusal{403, "the viewer answers only its own page, at 127.0.0.1"};
    }
    const bool is_api = path_of(*head).starts_with(api_prefix);
    if (is_api && !is_same_secret(field("X-Vivace-Token"), token)) {
        return Refusal{403, "the token is missing or stale; open the address that vivace printed"};
    }
    if (head->method_string() != (is_api ? "POST" : "GET")) {
        return Refusal{405, "that method is not allowed here"};
    }
    if (has("Transfer-Encoding") || has("Content-Encoding") || (is_api && !has("Content-Length"))) {
        return Refusal{411, "a request must state its length, and not be compressed"};
    }
    if (length > largest_file + longest_fields) {
        return Refusal{413, "the limit here is 256 MiB; name the file on the command line instead"};
    }
    return std::nullopt;
}

std::string_view media_type(std::string_view name) {
    if (name.ends_with(".js")) {
        return "text/javascript; charset=utf-8";
    }
    if (name.ends_with(".css")) {
        return "text/css; charset=utf-8";
    }
    return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

void serve_page(Connection& connection, std::string_view name) {
    for (const auto& [path, content] : page_files) {
        if (name == path) {
            return connection.respond(200, media_type(name), content);
        }
    }
    connection.respond(404, plain_text, "there is no such page");
}

void converse(Api& api, std::string_view token, Connection& connection) try {
    const auto body = [&](std::span<char> buffer) { return connection.read_body(buffer); };
    while (connection.keeps_alive()) {
        const std::optional<Head> head = connection.read_head();
        if (const auto refusal = screen(head, connection.body_left(), token)) {
            connection.turn_away(refusal->status, plain_text, refusal->message);
        } else if (const std::string path = path_of(*head); !path.starts_with(api_prefix)) {
            serve_page(connection, path == "/" ? "/index.html" : path);
        } else if (const auto reason =
                       api.answer(path.substr(api_prefix.size()),
                                  detail::ByteReader(body, connection.body_left()), connection)) {
            connection.respond(400, plain_text, detail::printable(*reason));
        }
    }
} catch (const std::exception&) { // NOLINT(bugprone-empty-catch): nobody is left to tell.
}

/// Serves one connection at a time, so that Cancel never waits behind other requests. They are
/// added as needed: one large pool would hang where the system refuses some of its threads.
struct Worker {
    std::weak_ptr<Connection> client;
    boost::asio::thread_pool thread{1}; // Its destructor waits for the client.
};

Worker& idle_worker(std::list<Worker>& workers) {
    for (Worker& worker : workers) {
        if (worker.client.expired()) {
            return worker;
        }
    }
    if (workers.size() == most_connections) {
        throw Error("there are too many connections");
    }
    return workers.emplace_back();
}

} // namespace

struct Server::State {
    Api& api;
    std::string token = random_token();
    boost::asio::io_context context{};
    tcp::acceptor listener{context};
};

Server::Server(Api& api, int port) : state_(new State{api}) {
    platform::share_one_heap();
    try {
        const tcp::endpoint address(boost::asio::ip::address_v4::loopback(),
                                    static_cast<std::uint16_t>(port));
        state_->listener.open(address.protocol());
        platform::prepare_listener(state_->listener.native_handle());
        state_->listener.bind(address);
        state_->listener.listen();
    } catch (const boost::system::system_error& error) {
        throw Error(fmt::format("cannot listen on port {}: {}; give another --port, or none", port,
                                error.code().message()));
    }
    state_->listener.non_blocking(true);
}

Server::~Server() = default;

std::string Server::url() const {
    return fmt::format("http://{}:{}/?token={}", loopback, state_->listener.local_endpoint().port(),
                       state_->token);
}

void Server::serve_until(const std::function<bool()>& should_stop) {
    std::atomic<bool> is_closing = false;
    std::list<Worker> workers;
    const auto admit = [&](boost::system::error_code /*error*/) {
        try {
            Worker& worker = idle_worker(workers);
            const auto client = std::make_shared<Connection>(state_->listener, is_closing);
            worker.client = client;
            boost::asio::post(worker.thread,
                              [this, client] { converse(state_->api, state_->token, *client); });
        } catch (const std::exception&) {
            // It has gone again, or there is no room for it yet.
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    };
    state_->listener.async_wait(tcp::acceptor::wait_read, admit);
    while (!should_stop()) {
        if (state_->context.run_one_for(std::chrono::milliseconds(50)) > 0) {
            state_->context.restart();
            state_->listener.async_wait(tcp::acceptor::wait_read, admit);
        }
    }
    state_->listener.close();
    is_closing = true;
    state_->api.interrupt();
}

} // namespace vivace::viewer
