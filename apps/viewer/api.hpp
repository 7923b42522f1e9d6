/// What the page can ask of the program. It is private to the two of them, and knows no HTTP.
///
/// A message, either way, is one line of JSON and then any bytes: a file, or pixels. Numbers that
/// may be large travel as strings. No route takes the name of a file on this machine.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "viewer/session.hpp"

namespace vivace::viewer {

/// Safe to use from several threads.
class Api {
public:
    Api(Document document, const UniverseOptions& options);
    Api(const Api&) = delete;
    Api& operator=(const Api&) = delete;
    ~Api();

    /// Throws `Error`, with a message for the user, and then has changed nothing.
    std::string answer(std::string_view route, std::string_view request);
    /// Makes long requests return soon.
    void cancel();

private:
    class Routes;
    std::unique_ptr<Routes> routes_;
};

} // namespace vivace::viewer
