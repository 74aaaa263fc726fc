#pragma once

#include <optional>
#include <string>
#include <vector>

#include "game/formats/cells.h"

namespace arena {

enum class RowMeaning {
  kRounds,  // Each row is a round, so their order matters.
  kQuotes,  // The same, and each column is an asset.
  kItems,   // Each row is a point or a constraint.
};

enum class RowOrder { kAuto, kFile, kReverse, kSort };

// What the user states. The rest is read from the file, or asked for where the file leaves doubt.
// Each field has the name of its parameter in a spec.
struct TableOptions {
  RowMeaning rows = RowMeaning::kRounds;
  std::vector<std::string>
      columns;                   // Names in the header, positions from 1, or ranges such as 2-9.
  std::optional<size_t> header;  // The number of rows that name the columns.
  std::optional<DecimalMark> decimal;
  std::optional<char> delimiter;
  RowOrder order = RowOrder::kAuto;
  std::string dates;   // A TimeReading's `field_order`, or empty.
  std::string pivot;   // The column that names each row's asset or arm, or empty.
  bool guess = false;  // For kItems: answer the questions as transcripts of format 1 assume.
};

}  // namespace arena
