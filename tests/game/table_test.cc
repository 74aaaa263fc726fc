#include "game/formats/table.h"

#include <random>

#include <gmock/gmock.h>

#include "game/base/text.h"
#include "game/formats/sheet.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// "names: values", or the refusal.
std::string ReadBack(std::string_view text, const TableOptions& options = {}) {
  const Result<Table> table = Table::Parse(text, options);
  if (!table.ok()) return table.error().message;
  return Join(table->names, "|") + ": " +
         Join(table->values, " ", [](double value) { return fmt::format("{}", value); });
}

TEST(Sheet, KeepsTheRowNumbersOfTheFile) {
  const Sheet sheet =
      Must(Sheet::Parse(Must(FileText::Decode("sep=|\r\n\r\n\"a|\"\"b\"||c||\r\n||\r\nd"))));
  ASSERT_EQ(sheet.rows(), 2);
  EXPECT_EQ(sheet.width(0), 3);
  EXPECT_EQ(sheet.cell(0, 0), "a|\"b");
  EXPECT_EQ(sheet.cell(0, 1), "");
  EXPECT_EQ(sheet.Place(0, 2), "row 3, column 3");
  EXPECT_EQ(sheet.row_number(1), 5);
}

TEST(Sheet, ATitleDoesNotChooseTheDelimiterOfVeryLongRows) {
  const std::string row = std::string(1'100'000, '1') + ",2\n";
  const std::string text = "Losses; run 3\n" + row + row + row;
  EXPECT_EQ(Must(Sheet::Parse(Must(FileText::Decode(text)))).delimiter(), ',');
}

TEST(Table, ReadsOneTableHoweverItIsSaved) {
  for (const char* text : {
           "a,b\n0.5,2\n-1,0.25\n3,4",
           "\xEF\xBB\xBF\"a\",\"b\"\r\n\"0.5\", 2\r\n\r\n-1,0.25\r\n,\r\n3,4\r\n",
           "a,b,,\r0.5,2,,\r-1,0.25,,\r3,4,,\r",
           "Losses, weekly\na;b\n0,5;2\n-1;0,25\n3;4\n",
           "Losses; 5\" pipe\nYear,2024\n\na,b\n0.5,2\n-1,0.25\n3,4\n\nSource: a meter\n",
           "sep=;\na;b\n0.5;2\n\u22121;2.5E-1\n+3;4\n",
           "a,b\n\"0,5\",2\n-1,\"0,25\"\n3,4\n",
           "\ta\tb\n0\t0.5\t2\n1\t-1\t0.25\n2\t3\t4\n",
           "n,a,b\n1,0.5,2\n2,-1,0.25\n3,3,4\nTotal,2.5,6.25\n",
           "year,a,b\n1999,0.5,2\n2004,-1,0.25\n2005,3,4\n",
           "when;a;b;note\n01.02.2024;0,5;2\n02.02.2024;-1;0,25;rain\n03.02.2024;3;4\n",
           ",,\n,a,b\n,0.5,2\n,-1,0.25\n,3,4\n",
       }) {
    EXPECT_EQ(ReadBack(text), "a|b: 0.5 2 -1 0.25 3 4") << text;
  }
}

TEST(Table, TellsDataFromNamesAndLabels) {
  EXPECT_EQ(ReadBack("0,1\n1,0\n"), "column 1|column 2: 0 1 1 0");
  EXPECT_EQ(ReadBack("n,a,b\n1,0,1\n2,1,1\n3,0,0\n"), "a|b: 0 1 1 1 0 0");
  EXPECT_EQ(ReadBack("Title\nann,4,1\nbob,2,3\n"), "column 2|column 3: 4 1 2 3");
  EXPECT_EQ(ReadBack(",0,1\n0,0.5,2\n1,3,4\n"), "0|1: 0.5 2 3 4");
  EXPECT_EQ(ReadBack("loss\n1\n2\n3\n"), "loss: 1 2 3");
  EXPECT_EQ(ReadBack("a;b\n1.234,5;1 000\n"), "a|b: 1234.5 1000");
  EXPECT_THAT(Must(Table::Parse("day,who,a\n1,ann,5\n2,bob,3\n")).ignored_columns,
              ElementsAre("day", "who"));
}

TEST(Table, OptionsSettleWhatIsAmbiguous) {
  EXPECT_EQ(ReadBack("a;b\n1,234;5\n", {.decimal = DecimalMark::kComma}), "a|b: 1.234 5");
  EXPECT_EQ(ReadBack("a;b\n1,234;5\n", {.decimal = DecimalMark::kPoint}), "a|b: 1234 5");
  EXPECT_EQ(ReadBack("0,1,2\n5,4,3\n", {.header = true}), "0|1|2: 5 4 3");
  EXPECT_EQ(ReadBack("0,1,2\n5,4,3\n", {.columns = {"3"}, .header = false}), "column 3: 2 3");
  EXPECT_EQ(ReadBack("t,a,b\n1,,7\n2,5,6\n", {.columns = {"b", "1"}}), "b|t: 7 1 6 2");
  EXPECT_THAT(ReadBack("a,b\n1,2\n", {.columns = {"c"}}), HasSubstr("1 to 2, or one of a, b"));
  EXPECT_THAT(ReadBack("a,a\n1,2\n", {.columns = {"a"}}), HasSubstr("2 columns are named 'a'"));
  EXPECT_THAT(ReadBack("a,b\n1,2\n", {.columns = {"a", "1"}}), HasSubstr("chosen twice"));
}

TEST(Table, RefusalsGivePlaceAndCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {" \n", "the file is empty"},
           {"a,b\n", "no column holds numbers"},
           {"a,b\ncaf\xE9,1\n", "line 2 is not UTF-8 text; save it as UTF-8"},
           {"a,b\n1,\"2\n3,4\n", "row 2, column 2: a quote opens"},
           {"a,b\r\n\r\n5\r\n3,4\r\n", "row 3, column 2: the cell is empty"},
           {"a,b\n5,1\n3,4,9\n", "row 3, column 3: '9' lies beyond the 2 columns"},
           {"5,x\n3,4\n1,1\n", "row 1, column 2: 'x' is not a plain"},
           {"who,a\nann,\nbob,4\ncy,1\n", "row 2, column 2: the cell is empty"},
           {"t,a\n-,ms\n1,4\n2,1\n", "add header=2"},
           {"NA,NA\n3,4\n1,1\n", "row 1, column 1: 'NA' is not a plain"},
           {"a,b\nx,y\n3,4\n1,1\n", "row 2, column 1: 'x' is not a number"},
           {"a,b\n5%,1\n6%,2\n", "row 2, column 1: '5%' is not a plain"},
           {"a,b\n5,1 ms\n3,2 ms\n", "row 2, column 2: '1 ms' is not a plain"},
           {"a,b\n5,1e200\n", "row 2, column 2: '1e200' is beyond"},
           {"a;b\n0,5;0.5\n", "row 2, column 2: '0.5' does not fit the table's decimal comma"},
           {"a;b\n7;1,234\n", "row 2, column 2: '1,234' could be 1234 or 1.234; add decimal="},
           {"0,1,2\n0.5,0.1,0.2\n", "add header=yes or header=no"},
           {"loss\n0,5\n0,25\n", "row 2: the comma could part two columns"},
           {"10,1,0\n20,0,0\n30,1,1\n45,0,1\n50,1,0\n", "add columns=2+3 to ignore it"},
           {"a,b,Total\n5,1,6\n3,4,7\n", "add columns=1+2 to ignore it"},
           {"1,0,1\n0,1,2\n-1,-1,3\n", "columns=1+2 to ignore it, or columns=1+2+3 to use it"},
           {"1,0,1\n2,1,1\n3,0,0\n", "add columns=2+3 to ignore it"},
           {"a,b,c\n0.5,True,1\n0.2,False,0\n", "with true as 1 and false as 0"},
           {"Ticker,2024-01-02,2024-01-03\nA,1.5,2\nB,10,11.5\n", "transpose the file"},
           {"Date,a,b\n2024-01-02,CHF 1,1\n2024-01-03,CHF 2,1\n", "'CHF 1' is not a plain"},
           {"a,b\n12 ms,1\n11 ms,0\n", "'12 ms' is not a plain"},
           {"100 200\n300 250\n", "add delimiter=space"},
           {"PK\x03\x04", "Excel workbook (.xlsx)"},
           {"\x93NUMPY", "NumPy array (.npy)"},
           {"\x1F\x8B\x08", "gzip data is damaged"},
           {"1,0\n1,1\n0,1\n1,0\n3,2\n", "row 5 is the sum of the rows above"},
       }) {
    EXPECT_THAT(ReadBack(text), HasSubstr(message)) << text;
  }
}

TEST(Table, ZeroOneTablesWithNoHeaderLoseNothing) {
  std::mt19937 rng(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const size_t width = 1 + rng() % 4;
    std::vector<double> values(width * (1 + rng() % 8));
    std::string text;
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = rng() % 2;
      text += fmt::format("{}{}", values[i], (i + 1) % width == 0 ? '\n' : ',');
    }
    ASSERT_EQ(Must(Table::Parse(text)).values, values) << text;
  }
}

TEST(Table, AnyTextGivesAWholeTableOrARefusal) {
  const std::vector<std::string> pieces = {",", ",", ";", "\t", "\n", "\n", "\n", "\r",   "\"",
                                           "0", "1", "2", ".",  "a",  "NA", "%",  "Total"};
  std::mt19937 rng(2);
  for (int trial = 0; trial < 100'000; ++trial) {
    std::string text;
    for (size_t left = rng() % 24; left > 0; --left) text += pieces[rng() % pieces.size()];
    const Result<Table> table = Table::Parse(text);
    if (!table.ok()) continue;
    ASSERT_GT(table->rows(), 0) << text;
    ASSERT_EQ(table->values.size(), table->rows() * table->names.size()) << text;
  }
}

}  // namespace
}  // namespace arena::testing
