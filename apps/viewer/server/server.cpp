#include "viewer/server/server.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <future>
#include <list>
#include <optional>
#include <random>
#include <thread>

#include <boost/asio/executor_work_guard.hpp>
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
    std::string message;
};

std::string random_token() {
    std::random_device source("/dev/urandom");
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
std::optional<Refusal> screen(const std::optional<Head>& head, std::string_view token) {
    if (!head) {
        return Refusal{400, "that is not an HTTP request"};
    }
    if (!names_loopback(head->host) || (head->origin && head->origin != "http://" + head->host)) {
        return Refusal{403, "the viewer answers only its own page, at 127.0.0.1"};
    }
    const bool is_api = head->path.starts_with(api_prefix);
    if (is_api && !is_same_secret(head->token, token)) {
        return Refusal{403, "the token is missing or stale; open the address that vivace printed"};
    }
    if (head->method != (is_api ? "POST" : "GET")) {
        return Refusal{405, "that method is not allowed here"};
    }
    if (head->is_encoded || (is_api && !head->length)) {
        return Refusal{411, "a request must state its length, and not be compressed"};
    }
    if (head->length > largest_file) {
        return Refusal{413, "the limit here is 256 MiB; name the file on the command line instead"};
    }
    return std::nullopt;
}

void refuse(Connection& connection, const Refusal& refusal, bool keeps_alive) {
    const std::string text = detail::printable(refusal.message) + '\n';
    connection.write_head(refusal.status, plain_text, text.size(), keeps_alive);
    connection.write(text);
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

void serve_page(Connection& connection, const Head& head) {
    connection.skip_body();
    const std::string name = head.path == "/" ? "/index.html" : head.path;
    for (const auto& [path, content] : page_files) {
        if (name == path) {
            connection.write_head(200, media_type(name), std::strlen(content), head.keeps_alive);
            return connection.write(content);
        }
    }
    refuse(connection, {404, "there is no such page"}, head.keeps_alive);
}

class Response final : public Outlet {
public:
    Response(Connection& connection, bool keeps_alive)
        : connection_(connection), keeps_alive_(keeps_alive) {}

    void begin(std::uint64_t size) override {
        has_begun_ = true;
        connection_.skip_body();
        connection_.write_head(200, "application/octet-stream", size, keeps_alive_);
    }
    void write(std::string_view bytes) override { connection_.write(bytes); }

    /// Not for a quick request, whose client may merely have closed its own half.
    bool is_abandoned() override {
        if (const auto now = Clock::now(); now > next_look_ && !is_abandoned_) {
            next_look_ = now + look_interval;
            is_abandoned_ = connection_.has_client_left();
        }
        return is_abandoned_;
    }

    bool has_begun() const { return has_begun_; }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds look_interval{100};

    Connection& connection_;
    bool keeps_alive_;
    bool has_begun_ = false;
    bool is_abandoned_ = false;
    Clock::time_point next_look_ = Clock::now() + look_interval;
};

void serve_api(Api& api, Connection& connection, const Head& head) {
    Response response(connection, head.keeps_alive);
    const auto body = [&](std::span<char> buffer) { return connection.read_body(buffer); };
    const auto refusal = api.answer(head.path.substr(api_prefix.size()),
                                    detail::ByteReader(body, head.length), response);
    if (refusal && response.has_begun()) {
        throw ConnectionLost(); // The client can tell by the length.
    }
    if (refusal) {
        connection.skip_body();
        refuse(connection, {400, *refusal}, head.keeps_alive);
    }
}

void converse(Api& api, std::string_view token, Connection& connection) {
    for (bool keeps_alive = true; keeps_alive;) {
        const std::optional<Head> head = connection.read_head();
        if (const auto refusal = screen(head, token)) {
            refuse(connection, *refusal, false);
            return connection.hang_up();
        }
        if (head->path.starts_with(api_prefix)) {
            serve_api(api, connection, *head);
        } else {
            serve_page(connection, *head);
        }
        keeps_alive = head->keeps_alive;
    }
}

/// Each has a thread, so that Cancel never waits behind other requests.
class Client {
public:
    Client(tcp::acceptor& listener, Api& api, std::string_view token)
        : connection_(listener), talk_(std::async(std::launch::async, [this, &api, token] {
              try {
                  converse(api, token, connection_);
                  // NOLINTNEXTLINE(bugprone-empty-catch): nobody is left to tell.
              } catch (const std::exception&) {
              }
              connection_.close();
          })) {}

    void cut() { connection_.cut(); }
    bool has_left() const {
        return talk_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }

private:
    Connection connection_;
    std::future<void> talk_; // Its destructor waits for the thread.
};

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
        state_->listener = tcp::acceptor(state_->context, address);
    } catch (const boost::system::system_error& error) {
        throw Error(fmt::format("cannot listen on port {}: {}; give another --port, or none", port,
                                error.code().message()));
    }
    state_->listener.non_blocking(true);
    // Or the browser that we start would keep the port.
    platform::keep_from_children(state_->listener.native_handle());
}

Server::~Server() = default;

std::string Server::url() const {
    return fmt::format("http://{}:{}/?token={}", loopback, state_->listener.local_endpoint().port(),
                       state_->token);
}

void Server::serve_until(const std::function<bool()>& should_stop) {
    std::list<Client> clients;
    bool is_listening = false;
    const auto admit = [&](boost::system::error_code /*error*/) {
        try {
            clients.emplace_back(state_->listener, state_->api, state_->token);
        } catch (
            const std::exception&) { // It has gone again, or the system has no room for it yet.
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        is_listening = false;
    };
    const auto keep_waiting = boost::asio::make_work_guard(state_->context);
    while (!should_stop()) {
        clients.remove_if(std::mem_fn(&Client::has_left));
        if (clients.size() < most_connections && !std::exchange(is_listening, true)) {
            state_->listener.async_wait(tcp::acceptor::wait_read, admit);
        }
        state_->context.run_one_for(std::chrono::milliseconds(50));
    }
    state_->listener.close();
    std::ranges::for_each(clients, &Client::cut);
    state_->api.cancel();
}

} // namespace vivace::viewer
