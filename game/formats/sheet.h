// Delimited text as cells. What the cells mean is the caller's business.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "game/base/result.h"
#include "game/formats/file_text.h"

namespace arena {

// The rows of a file that are not blank, indexed from 0, each without its trailing empty cells.
class Sheet {
 public:
  // Reads UTF-8 text whose cells are parted by `delimiter`; by default, by commas, semicolons or
  // tabs, or as a first line such as `sep=;` says. A sheet has at least one row. With
  // `detect_spaces`, spaces part the cells of lines that have no other delimiter and end in a
  // number.
  static Result<Sheet> Parse(const FileText& file, std::optional<char> delimiter = std::nullopt,
                             bool detect_spaces = false);

  char delimiter() const { return delimiter_; }
  size_t rows() const { return row_numbers_.size(); }
  size_t cell_count() const { return cell_starts_.size() - 1; }
  size_t width(size_t row) const { return row_starts_[row + 1] - row_starts_[row]; }
  // The row's number in the file: from 1, with blank rows counted.
  size_t row_number(size_t row) const { return row_numbers_[row]; }

  // Unquoted and trimmed. Empty past the end of the row.
  std::string_view cell(size_t row, size_t column) const {
    if (column >= width(row)) return {};
    const size_t index = row_starts_[row] + column;
    return {text_.get() + cell_starts_[index], cell_starts_[index + 1] - cell_starts_[index]};
  }

  // "row 3, column 2", for messages.
  std::string Place(size_t row, size_t column) const;

 private:
  class Builder;

  char delimiter_ = ',';
  std::unique_ptr<char[]> text_;             // All cells, end to end.
  std::vector<uint32_t> cell_starts_ = {0};  // Into text_.
  std::vector<uint32_t> row_starts_ = {0};   // Into cell_starts_.
  std::vector<uint32_t> row_numbers_;
};

}  // namespace arena
