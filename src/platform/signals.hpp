#pragma once

namespace vivace::platform {

/// Calls `handler` whenever the user or a batch system asks the program to end: on SIGINT, SIGTERM,
/// SIGHUP and SIGUSR1, unless the parent process ignores them. It may run at any point of any
/// thread. Also turns a closed pipe and a file size limit from signals into errors.
void on_request_to_end(void (*handler)());

} // namespace vivace::platform
