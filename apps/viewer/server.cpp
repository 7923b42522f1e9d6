#include "viewer/server.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <optional>
#include <random>
#include <thread>

#include <fcntl.h>

#include <fmt/core.h>
#include <httplib.h>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "viewer/page_files.hpp"

namespace vivace::viewer {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr std::string_view api_prefix = "/api/";
constexpr std::size_t largest_request = std::size_t{256} << 20;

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

/// Judges a request by its headers, before any of its body is read.
std::optional<Refusal> screen(const httplib::Request& request, std::string_view token) {
    const std::string host = request.get_header_value("Host");
    if (!names_loopback(host) ||
        (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)) {
        return Refusal{403, "the viewer answers only its own page, at 127.0.0.1"};
    }
    const bool is_api = request.path.starts_with(api_prefix);
    if (is_api && !is_same_secret(request.get_header_value("X-Vivace-Token"), token)) {
        return Refusal{403, "the token is missing or stale; open the address that vivace printed"};
    }
    if (request.method != (is_api ? "POST" : "GET")) {
        return Refusal{405, "that method is not allowed here"};
    }
    // httplib's own limit does not cover a body that is chunked, compressed or of no stated length.
    if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
        (is_api && !request.has_header("Content-Length"))) {
        return Refusal{411, "a request must state its length, and not be compressed"};
    }
    if (std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) >
        largest_request) {
        return Refusal{413, "the limit here is 256 MiB; name the file on the command line instead"};
    }
    return std::nullopt;
}

/// Through a provider, because httplib would compress a plain body, which on loopback only costs.
void send(httplib::Response& response, std::string content, const char* type) {
    const auto held = std::make_shared<std::string>(std::move(content));
    response.set_content_provider(
        held->size(), type,
        [held](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
            return offset < held->size() &&
                   sink.write(held->data() + offset, std::min(length, held->size() - offset));
        });
}

void refuse(httplib::Response& response, const Refusal& refusal) {
    response.status = refusal.status;
    send(response, detail::printable(refusal.message) + '\n', "text/plain; charset=utf-8");
}

const char* media_type(std::string_view name) {
    if (name.ends_with(".js")) {
        return "text/javascript; charset=utf-8";
    }
    if (name.ends_with(".css")) {
        return "text/css; charset=utf-8";
    }
    return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

void serve_page(const httplib::Request& request, httplib::Response& response) {
    const std::string name = request.path == "/" ? "index.html" : request.path.substr(1);
    const auto files = page_files();
    const auto file = std::ranges::find(files, name, &PageFile::name);
    if (file == files.end()) {
        return refuse(response, {404, "there is no such page"});
    }
    send(response, std::string(file->content), media_type(name));
}

void serve_api(Api& api, const httplib::Request& request, httplib::Response& response) {
    try {
        send(response, api.answer(request.path.substr(api_prefix.size()), request.body),
             "application/octet-stream");
    } catch (const Error& error) {
        refuse(response, {400, detail::with_flags(error.what())});
    } catch (const std::bad_alloc&) {
        refuse(response, {500, detail::with_flags(detail::allocation_failed)});
    }
}

void configure(httplib::Server& http) {
    http.set_default_headers({
        {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; "
                                    "frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        {"Cache-Control", "no-store"},
    });
    http.set_payload_max_length(largest_request);
    http.set_tcp_nodelay(true);
    http.set_keep_alive_max_count(100'000);
    http.set_keep_alive_timeout(1); // Stopping waits for idle connections.
    // The default, SO_REUSEPORT, would let two viewers share a port and each get half the requests.
    http.set_socket_options([](socket_t socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        fcntl(socket, F_SETFD, FD_CLOEXEC); // Or the browser that we start would keep the port.
    });
}

} // namespace

struct Server::State {
    Api& api;
    std::string token = random_token();
    std::string url{};
    httplib::Server http{};
    std::thread listener{};
};

Server::Server(Api& api, int port) : state_(new State{api}) {
    using Outcome = httplib::Server::HandlerResponse;
    httplib::Server& http = state_->http;
    configure(http);
    http.set_pre_routing_handler([this](const auto& request, httplib::Response& response) {
        const std::optional<Refusal> refusal = screen(request, state_->token);
        if (refusal) {
            refuse(response, *refusal);
            response.set_header("Connection", "close"); // Its body has not been read.
        }
        return refusal ? Outcome::Handled : Outcome::Unhandled;
    });
    http.Get("/[^/]{0,64}", serve_page);
    http.Post("/api/[a-z]{1,16}",
              [&api](const httplib::Request& request, httplib::Response& response) {
                  serve_api(api, request, response);
              });

    const int bound = port == 0 ? http.bind_to_any_port(loopback)
                                : (http.bind_to_port(loopback, port) ? port : -1);
    if (bound < 0) {
        throw Error(fmt::format("cannot listen on port {}: {}; give another --port, or none", port,
                                std::strerror(errno)));
    }
    state_->url = fmt::format("http://{}:{}/?token={}", loopback, bound, state_->token);
    state_->listener = std::thread([&http] { http.listen_after_bind(); });
    // httplib ignores a `stop` that comes before it runs.
    while (!http.is_running()) {
        std::this_thread::yield();
    }
}

Server::~Server() {
    state_->http.stop();
    state_->api.cancel();
    state_->listener.join();
}

const std::string& Server::url() const {
    return state_->url;
}

} // namespace vivace::viewer
