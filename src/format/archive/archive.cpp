#include "format/archive/archive.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/rule/tree/library.hpp"
#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/bytes/zip.hpp"
#include "format/npy/npy.hpp"

namespace vivace::detail {
namespace {

std::string_view member_file_name(const ZipMember& member) {
    return std::string_view(member.name).substr(member.name.find_last_of("/\\") + 1);
}

/// Those that end in one of `extensions`, perhaps before a `.gz`.
std::vector<ZipMember> members_ending_in(std::vector<ZipMember> members,
                                         std::string_view extensions) {
    std::erase_if(members, [&](const ZipMember& member) {
        const std::string name = scan::lower_case(member_file_name(member));
        for (std::string_view rest = extensions; !rest.empty();) {
            const std::string extension(scan::take_word(rest));
            if (name.ends_with(extension) || name.ends_with(extension + ".gz")) {
                return name.starts_with("readme");
            }
        }
        return true;
    });
    return members;
}

std::vector<ZipMember> pattern_members(const std::vector<ZipMember>& members, const Input& input) {
    std::vector<ZipMember> patterns =
        members_ending_in(members, ".rle .mc .cells .lif .life .l .mcl .npy .pbm .json .csv");
    if (patterns.empty()) {
        patterns = members_ending_in(members, ".txt .gz");
    }
    if (!patterns.empty()) {
        return patterns;
    }
    const auto has = [&](std::string_view extensions) {
        return !members_ending_in(members, extensions).empty();
    };
    input.fail(fmt::format("the zip archive holds no pattern file{}",
                           has(".lua .py .pl") ? ", and its scripts are not run; open it in Golly"
                           : has(".rule .table .tree")
                               ? ", only rules; unpack it, and give one as the `rule` option"
                           : has(".xml") ? "; if it is a spreadsheet, save the sheet as CSV"
                                         : ", such as .rle, .mc or .npy"));
}

} // namespace

Loaded load_archive(Input& input, Loaded (*load_member)(Input)) {
    Charge charge;
    std::uint64_t held = 0;
    const auto hold = [&](ByteReader& bytes, std::string_view what) {
        std::string all = bytes.take_all([&](std::uint64_t size) {
            // With no size known, the string doubles as it grows.
            charge.cover(held + (bytes.remaining() ? std::min<std::uint64_t>(size, UINT64_MAX / 4)
                                                   : 2 * size),
                         what, "unpack it first");
        });
        held += all.capacity();
        return all;
    };
    const std::string archive = hold(input.bytes, "the zip archive");
    std::vector<ZipMember> members = list_zip(archive, input.name);
    // macOS adds a file of attributes, such as __MACOSX/._a.rle, for each.
    std::erase_if(members,
                  [](const ZipMember& each) { return member_file_name(each).starts_with("._"); });
    LoadOptions inner = input.options;
    const auto open = [&](const ZipMember& member) {
        return Input{member.open(), input.name + "/" + printable(member.name), inner};
    };
    // An .npz may have a step count or a title beside its boards.
    std::vector<ZipMember> patterns = pattern_members(members, input);
    const auto is_no_board = [&](const ZipMember& member) {
        return member.name.ends_with(".npy") && is_array_but_no_board(open(member));
    };
    if (const auto other = std::ranges::find_if(patterns, is_no_board);
        other != patterns.end() && !std::ranges::all_of(patterns, is_no_board)) {
        input.note(fmt::format("skipped the arrays that are no boards, such as {}",
                               printable(other->name)));
        std::erase_if(patterns, is_no_board);
    }
    for (const ZipMember& member : members) {
        if (is_rule_file_name(member.name)) {
            ByteReader text = member.open();
            // Its own come before those of the options.
            inner.rule_files.insert(inner.rule_files.end() - std::ssize(input.options.rule_files),
                                    RuleFile{std::string(member_file_name(member)),
                                             hold(text, "unpacking its rule files")});
        }
    }
    const auto load_picked = [&] {
        inner.pick = inner.pick == every_pattern ? every_pattern : 1;
        for (const ZipMember& member : patterns) {
            if (input.wants_next()) {
                Loaded loaded = load_member(open(member));
                if (loaded.count > loaded.rest.size() + 1) {
                    input.note(fmt::format("took the first of {} patterns in {}; unpack it to take "
                                           "another",
                                           loaded.count, printable(member.name)));
                }
                input.add(std::move(loaded));
            }
        }
        return input.finish("pattern file", fmt::format("{}, the first of {}",
                                                        printable(patterns[0].name), input.count));
    };
    Loaded loaded = patterns.size() == 1 ? load_member(open(patterns[0])) : load_picked();
    loaded.left_out = {"the zip archive around it"};
    return loaded;
}

} // namespace vivace::detail
