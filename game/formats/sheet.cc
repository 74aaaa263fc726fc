#include "game/formats/sheet.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include <csv.h>
#include <utf8.h>

#include "game/base/text.h"
#include "game/formats/cells.h"
#include "game/limits.h"

namespace arena {
namespace {

static_assert(kMaxFileBytes < std::numeric_limits<uint32_t>::max());

// Commas come last, because they also stand in the numbers of files that the others delimit. A
// delimiter has to be on most of the lines that have any, so that a title does not decide.
char FindDelimiter(std::string_view text) {
  static constexpr std::array kDelimiters = {'\t', ';', ','};
  constexpr size_t kEnoughLines = 10'000;
  constexpr uint8_t kQuoteOrEnd = 1 << kDelimiters.size();
  static constexpr auto kBits = [] {
    std::array<uint8_t, 256> bits{};
    for (size_t i = 0; i < kDelimiters.size(); ++i) bits[kDelimiters[i]] = 1 << i;
    bits['"'] = bits['\n'] = bits['\r'] = kQuoteOrEnd;
    return bits;
  }();
  if (text.find('\t') == text.npos && text.find(';') == text.npos) return ',';

  std::array<size_t, kDelimiters.size()> lines{};
  unsigned on_this_line = 0;
  bool quoted = false;
  const auto end_line = [&] {
    for (size_t i = 0; i < lines.size(); ++i) lines[i] += on_this_line >> i & 1;
    on_this_line = 0;
    quoted = false;
  };
  for (const unsigned char c : text) {
    if (kBits[c] != kQuoteOrEnd) {
      on_this_line |= quoted ? 0 : kBits[c];
    } else if (c == '"') {
      quoted = !quoted;
    } else {
      end_line();
      if (std::ranges::max(lines) == kEnoughLines) break;
    }
  }
  end_line();
  for (size_t i = 0; i < kDelimiters.size(); ++i) {
    if (2 * lines[i] > std::ranges::max(lines)) return kDelimiters[i];
  }
  return ',';
}

// The first line that starts past the middle of the text, or else the last. It is seldom a title.
std::string_view GetSampleLine(std::string_view text) {
  constexpr std::string_view kLineBreaks = "\r\n";
  text = Trim(text);
  const size_t line_break =
      std::min(text.find_first_of(kLineBreaks, text.size() / 2), text.find_last_of(kLineBreaks));
  if (line_break != text.npos) text = Trim(text.substr(line_break));
  return Trim(text.substr(0, text.find_first_of(kLineBreaks)));
}

// Spaces part the cells, as numpy and R write them, if nothing else does and a number comes last.
Result<char> ChooseDelimiter(std::string_view text, bool detect_spaces) {
  const std::string_view line = GetSampleLine(text);
  const size_t last_space = line.rfind(' ');
  if (!detect_spaces || last_space == line.npos || line.find_first_of("\t;,") != line.npos ||
      KindOf(line.substr(last_space + 1)) != CellKind::kNumber) {
    return FindDelimiter(text);
  }
  const std::optional<double> number = ParseCell(line, DecimalMark::kPoint);
  if (!number) return ' ';
  return Invalid(
      "the line {} could be several numbers or the one number {}; add delimiter=space for "
      "several, or delimiter=comma for one",
      Quote(line), *number);
}

// Unlike a check of UTF-8, this vectorises.
bool IsAscii(std::string_view text) {
  unsigned char all = 0;
  for (const char c : text) all |= c;
  return all < 0x80;
}

}  // namespace

// Fills a sheet from libcsv's callbacks.
class Sheet::Builder {
 public:
  explicit Builder(Sheet& sheet) : sheet_(sheet) {}

  Status Read(std::string_view text) {
    const auto on_cell = [](void* cell, size_t size, void* self) {
      static_cast<Builder*>(self)->AddCell({static_cast<const char*>(cell), size});
    };
    const auto on_row = [](int end, void* self) { static_cast<Builder*>(self)->EndRow(end); };
    sheet_.text_ = std::make_unique_for_overwrite<char[]>(text.size());
    sheet_.cell_starts_.reserve(text.size() / 2 + 2);  // Pages that stay unused cost nothing.
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, sheet_.delimiter_);
    csv_set_blk_size(&parser, text.size() + 1);  // Its buffer would grow in steps of 128 bytes.
    const bool read =
        csv_parse(&parser, text.data(), text.size(), on_cell, on_row, this) == text.size();
    // Strict only at the end: a stray quote in a title is harmless, but an open one swallows rows.
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const bool closed = csv_fini(&parser, on_cell, on_row, this) == 0;
    csv_free(&parser);
    if (!read) return Unavailable("there is not enough memory to read the file");
    if (closed) return {};
    return Invalid("row {}, column {}: a quote opens and never closes", row_number_, cells_ + 1);
  }

 private:
  void AddCell(std::string_view cell) {
    // A run of spaces is one delimiter, and numpy starts a header with "# ".
    if (sheet_.delimiter_ == ' ' && (cell.empty() || (cells_ == 0 && cell == "#"))) return;
    ++cells_;
    const auto may_be_space = [](unsigned char c) { return c <= ' '; };
    if (!cell.empty() && (may_be_space(cell.front()) || may_be_space(cell.back())))
      cell = Trim(cell);
    if (cell.empty()) return;
    // Empty cells are stored only once something follows them.
    while (sheet_.cell_starts_.size() < sheet_.row_starts_.back() + cells_) {
      sheet_.cell_starts_.push_back(stored_);
    }
    // libcsv has just written it a byte at a time, and a wider load would have to wait for those.
    char* to = &sheet_.text_[stored_];
    for (const char c : cell) *to++ = c;
    sheet_.cell_starts_.push_back(stored_ += cell.size());
  }

  void EndRow(int end) {
    const size_t stored = sheet_.cell_starts_.size() - 1;
    if (stored > sheet_.row_starts_.back()) {
      sheet_.row_starts_.push_back(stored);
      sheet_.row_numbers_.push_back(row_number_);
    }
    const bool rest_of_crlf = last_end_ == '\r' && end == '\n' && cells_ == 0;
    if (!rest_of_crlf) ++row_number_;
    last_end_ = end;
    cells_ = 0;
  }

  Sheet& sheet_;
  uint32_t stored_ = 0;  // Bytes of cells.
  size_t row_number_ = 1;
  size_t cells_ = 0;  // So far in this row.
  int last_end_ = 0;
};

Result<Sheet> Sheet::Parse(const FileText& file, std::optional<char> delimiter,
                           bool detect_spaces) {
  std::string_view text = file.view();
  const auto* bad = IsAscii(text) ? text.end() : utf8::find_invalid(text.begin(), text.end());
  if (bad != text.end()) {
    return Invalid(
        "line {} is not UTF-8 text; save it as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")",
        1 + std::count(text.begin(), bad, '\n'));
  }

  Sheet sheet;
  constexpr std::string_view kHint = "sep=";
  if (text.starts_with(kHint) && text.find_first_of("\r\n") == kHint.size() + 1) {
    sheet.delimiter_ = delimiter.value_or(text[kHint.size()]);
    text.remove_prefix(kHint.size() + 1);
  } else {
    sheet.delimiter_ = delimiter ? *delimiter : ARENA_TRY(ChooseDelimiter(text, detect_spaces));
  }
  ARENA_TRY(Builder(sheet).Read(text));
  if (sheet.rows() == 0) return Invalid("the file is empty");
  return sheet;
}

std::string Sheet::Place(size_t row, size_t column) const {
  return fmt::format("row {}, column {}", row_number(row), column + 1);
}

}  // namespace arena
