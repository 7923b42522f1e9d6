/// A decoded text, and the parts of it that hold patterns.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/error.hpp>
#include <vivace/io.hpp>

#include "core/failure.hpp"
#include "format/streams.hpp"

namespace vivace::detail {

/// The input that readers work on. They pass pieces of its text around, and the piece that a
/// message is about gives the line.
class Document {
public:
    /// `name` is printable, and `options.memory` is not 0.
    Document(std::string_view text, std::string_view name, const LoadOptions& options,
             std::int64_t first_line = 1)
        : text_(text), name_(name), options_(&options), first_line_(first_line) {}

    std::string_view text() const { return text_; }
    std::string_view name() const { return name_; }
    const LoadOptions& options() const { return *options_; }
    /// How many states the cells may have if the text names no rule.
    int states() const { return options_->unnamed_rule().states(); }
    /// And if it names this one.
    int states(const Rule& named) const {
        return std::max(named.states(), options_->rule.value_or(named).states());
    }

    /// `message`, behind the name and the line.
    std::string placed(std::string_view where, std::string_view message) const;
    [[noreturn]] void fail(std::string_view where, std::string_view message) const;
    /// Fails with "unexpected 'c' ...", for the first character of `where`.
    [[noreturn]] void fail_unexpected(std::string_view where, std::string_view context) const;
    void note(std::string_view where, std::string_view message) const;
    /// Records that the pattern will not hold `piece`, unless that is only punctuation.
    void leave_out(std::string_view piece) const;
    /// The first such piece, in words. Empty if there is none.
    const std::string& left_out() const { return left_out_; }

    /// Runs `work`, which knows no file, and adds the place to what it throws.
    template <class Work>
    auto at(std::string_view where, Work work) const {
        try {
            return work();
        } catch (const Error& error) {
            rethrow_unless_bad_input(error);
            fail(where, error.what());
        }
    }

private:
    std::int64_t line_of(std::string_view where) const;

    std::string_view text_;
    std::string_view name_;
    const LoadOptions* options_;
    std::int64_t first_line_;
    mutable std::string left_out_; // A log, like the notes.
};

/// Gathers a pattern's comments, within the memory limit.
class Comments {
public:
    /// Adds `label` and the text after a comment's marker, less the space that follows a marker.
    void add(const Document& document, std::string_view text, std::string_view label = {});
    std::vector<std::string> lines() && { return std::move(lines_); }

private:
    std::vector<std::string> lines_;
    std::uint64_t bytes_ = 0;
};

/// The text of one pattern.
struct Passage {
    Format format = Format::rle;
    std::string_view text;
    /// What stands between the pattern before and this one: comments, or prose.
    std::string_view preamble;
    /// What it is if the `format` option says so.
    std::optional<Format> other_format{};
    /// The rule that a remark gives it, for want of a header: see remarks.hpp.
    std::string_view rule{};
};

/// Receives the passages of a text in order.
using PassageVisitor = std::function<void(const Passage&)>;

} // namespace vivace::detail
