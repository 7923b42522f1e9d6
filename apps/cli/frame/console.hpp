/// Standard output, for results, and standard error, for all else. For one thread at a time.
#pragma once

#include <string>
#include <string_view>

#include <vivace/error.hpp>
#include <vivace/integer.hpp>

#include "core/text/advice.hpp"
#include "core/text/printable.hpp"

namespace vivace::cli {

/// Standard output takes no more: the pipe is closed or the disk is full.
class StdoutError : public Error {
public:
    using Error::Error;
};

/// Writes to standard output through a buffer, which the frame flushes at the end. Call `flush`
/// before any long work or wait. All three throw `StdoutError`.
void print(std::string_view text);
void print_line(std::string_view text);
void flush();

/// Whether it is a terminal, and neither `TERM` nor `NO_COLOR` forbids colour.
bool stdout_takes_colour();

/// The library's options as the running command has them.
detail::Spellings& spellings();

/// One line on standard error, worded and made `printable`. `note` starts it with `note: `.
void tell(std::string_view message);
void note(std::string_view message);
/// Whole lines of our own on standard error.
void tell_page(std::string_view lines);

/// Shows a line on standard error that the next one, or any other output, replaces.
/// An empty one just clears it.
void show_status(std::string_view line);

/// Drops all output, for the processes of a team that has one speaker.
void set_silent(bool silent);

/// `1 soup`, `30,000 soups`.
std::string counted(const Integer& count, std::string_view thing);

using detail::printable;

} // namespace vivace::cli
