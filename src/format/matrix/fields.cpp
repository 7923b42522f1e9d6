#include "format/matrix/fields.hpp"

#include "core/text/phrases.hpp"

namespace vivace::detail {

bool is_word(std::string_view field) {
    const auto letters = std::ranges::count_if(field, scan::letter);
    if (letters == 0 || field.find_first_not_of("oOlIi01") == scan::npos) {
        return false;
    }
    if (field.size() <= 6 &&
        (slips_between(field, "true") <= 1 || slips_between(field, "false") <= 1)) {
        return false;
    }
    for (const std::string_view gap : {"nan", "na", "n/a", "null", "none", "inf", "yes", "no"}) {
        if (scan::is(field, gap)) {
            return false;
        }
    }
    const bool is_spreadsheet_error = field[0] == '#' && (field.ends_with('!') || field == "#N/A");
    return !is_spreadsheet_error && (!scan::digit(field[0]) || letters >= 3);
}

FieldTally tally_fields(std::string_view line, char separator, int states) {
    FieldTally tally;
    for (Fields fields(line, separator); !fields.empty();) {
        const std::string_view field = unquoted(fields.take());
        if (field.empty()) {
            continue;
        }
        const CellValue value = cell_value(field);
        const std::int64_t number = scan::to_int64(field).value_or(-1);
        const bool is_first = tally.fields++ == 0;
        tally.first = is_first ? field : tally.first;
        tally.cells += is_cell(value, states) ? 1 : 0;
        tally.numbers += value == CellValue::not_a_number ? 0 : 1;
        tally.words += value == CellValue::not_a_number && is_word(field) ? 1 : 0;
        tally.all_alike = tally.all_alike && field == tally.first;
        tally.count_up = tally.count_up && number >= 0 &&
                         (is_first ? is_cell(value) : number - 1 == tally.last_number);
        tally.last_number = number;
    }
    return tally;
}

} // namespace vivace::detail
