// The parameters of every space or bot that reads a file of delimited text.
#pragma once

#include <vector>

#include "game/base/params.h"
#include "game/formats/table.h"

namespace arena {

// file=, the options of a table whose rows have this meaning, and then `more`.
std::vector<Param> TableParams(RowMeaning rows, std::string_view file_help,
                               std::vector<Param> more = {});

// `params`, and then decimal= and delimiter=.
std::vector<Param> WithSheetParams(std::vector<Param> params);
// For a space, whose file a transcript or a frozen phase holds.
Param MakeGuessParam();

// The options that any of those parameters give.
TableOptions GetTableOptions(const Args& args);
// An error names the file.
Result<Table> ReadTable(RowMeaning rows, const Args& args);

// "Read 'FILE': `content`; `details`", and a line break.
std::string FormatFileSummary(const Args& args, std::string_view content, std::string_view details);

}  // namespace arena
