// One table, written in many shapes. Each gives the clean numbers or a question, never other
// numbers.
#include <chrono>
#include <functional>
#include <numeric>
#include <random>

#include <fmt/chrono.h>
#include <gmock/gmock.h>

#include "game/formats/table_params.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

using ::testing::HasSubstr;

constexpr size_t kAssetCount = 3;

Result<Table> ReadQuotes(const std::string& text, const std::string& options = "") {
  const Spec spec = SpecOf("prices:file=f" + options, text);
  return ReadTable(RowMeaning::kQuotes,
                   Must(Args::Bind(spec, TableParams(RowMeaning::kQuotes, ""))));
}

struct TimeSpelling {
  std::string_view heading;
  std::string_view format;  // For strftime, or "epoch" or "counter".
  std::chrono::seconds step;
  std::string_view field_order;  // The answer, if the text alone may not tell it.
};

constexpr std::chrono::seconds kDay = std::chrono::days(1);
constexpr std::chrono::seconds kMonth = std::chrono::days(31);
constexpr TimeSpelling kTimeSpellings[] = {
    {"Date", "%Y-%m-%d", kDay},
    {"", "%Y-%m-%d", kDay},
    {"Datum", "%d.%m.%Y", kDay, "dmy"},
    {"date", "%m/%d/%Y", kDay, "mdy"},
    {"Date", "%d/%m/%Y", kMonth, "dmy"},
    {"Date", "%m/%d/%y", kDay, "mdy"},
    {"when", "%d-%b-%Y", kDay},
    {"Date", "\"%b %d, %Y\"", kDay},
    {"Date", "%d %B %Y", kDay},
    {"Month", "%Y-%m", kMonth},
    {"period", "%b %Y", kMonth},
    {"date", "%Y%m%d", kDay},
    {"Year", "%Y", std::chrono::days(366)},
    {"timestamp", "%Y-%m-%d %H:%M:%S", std::chrono::minutes(95)},
    {"Datetime", "%Y-%m-%dT%H:%M:%S.250-05:00", std::chrono::hours(5)},
    {"time", "%m/%d/%Y %I:%M %p", std::chrono::hours(7), "mdy"},
    {"Date,Time", "%Y.%m.%d,%H:%M", std::chrono::hours(9)},
    {"timestamp", "epoch", kDay},
    {"round", "counter", kDay},
    {"t", "counter", kDay}};

constexpr std::string_view kAssetNames[] = {
    "AAPL", "MSFT", "KO",   "T",  "t",     "DAY", "ID", "LOW",   "OPEN", "TIME", "STEP",
    "N",    "ROW",  "YEAR", "TS", "BRK.B", "day", "id", "index", "NA",   "MAR",  "7203.T"};

// A random table of prices and a random way to write it.
class ShapedTable {
 public:
  explicit ShapedTable(uint32_t seed) : rng_(seed), spelling_(Draw(kTimeSpellings)) {
    const size_t row_count = 13 + rng_() % 40;
    std::array<double, kAssetCount> cents = {};
    for (double& price : cents) price = 5000 + rng_() % 20'000;
    const size_t rising_asset = rng_() % (4 * kAssetCount);
    for (size_t i = 0; i < row_count * kAssetCount; ++i) {
      const size_t asset = i % kAssetCount;
      cents[asset] += asset == rising_asset ? 1.0 + rng_() % 99 : rng_() % 199 - 99.0;
      values_.push_back(cents[asset] / 100);
    }
    std::ranges::sample(kAssetNames, names_.begin(), kAssetCount, rng_);
    std::ranges::shuffle(names_, rng_);
    // A stock that is named like a label, and rises in every row, could be one.
    is_ambiguous_ = rising_asset < kAssetCount || !spelling_.field_order.empty();

    std::vector<size_t> rows(row_count);
    std::iota(rows.begin(), rows.end(), 0);
    const uint32_t order = rng_() % 3;
    if (order == 1) std::ranges::reverse(rows);
    if (order == 2) std::ranges::shuffle(rows, rng_);
    WriteText(rows);
  }

  const std::string& text() const { return text_; }
  const std::vector<double>& values() const { return values_; }
  bool is_ambiguous() const { return is_ambiguous_; }

  // The option of `question` that the author of the file would choose, or "".
  std::string ChooseAnswer(const std::string& question) const {
    const std::string columns =
        fmt::format("columns={}+{}+{}", label_count_ + 1, label_count_ + 2, label_count_ + 3);
    for (const std::string& option : {columns, fmt::format("dates={}", spelling_.field_order)}) {
      for (const char* end : {" ", ","}) {
        if (question.find(option + end) != std::string::npos) return option;
      }
    }
    return "";
  }

 private:
  template <class T, size_t Size>
  const T& Draw(const T (&items)[Size]) {
    return items[rng_() % Size];
  }

  std::string FormatTime(size_t row) const {
    const std::time_t time = start_ + spelling_.step.count() * row;
    if (spelling_.format == "epoch") return std::to_string(time);
    if (spelling_.format == "counter") return std::to_string(row + 1);
    return fmt::format(fmt::runtime(fmt::format("{{:{}}}", spelling_.format)), fmt::gmtime(time));
  }

  void WriteText(const std::vector<size_t>& rows) {
    // A pandas index may be renumbered after a sort, or keep its first numbers.
    constexpr std::string_view kIndexHeadings[] = {"none", "none", "", "id", "Unnamed: 0"};
    const std::string_view index_heading = Draw(kIndexHeadings);
    const bool has_index = index_heading != "none";
    const bool is_renumbered = rng_() % 2 == 0;
    label_count_ = (has_index ? 2 : 1) + std::ranges::count(spelling_.heading, ',');
    if (has_index) text_ += fmt::format("{},", index_heading);
    text_ += fmt::format("{},{}\n", spelling_.heading, Join(names_, ","));
    for (size_t i = 0; i < rows.size(); ++i) {
      if (has_index) text_ += fmt::format("{},", is_renumbered ? i : rows[i]);
      text_ += FormatTime(rows[i]);
      for (size_t asset = 0; asset < kAssetCount; ++asset)
        text_ += fmt::format(",{}", values_[rows[i] * kAssetCount + asset]);
      text_ += '\n';
    }
  }

  std::mt19937 rng_;
  const TimeSpelling& spelling_;
  const std::time_t start_ = kDay.count() * (11'000 + rng_() % 5000);
  std::array<std::string_view, kAssetCount> names_;
  std::vector<double> values_;
  size_t label_count_ = 0;
  bool is_ambiguous_ = false;
  std::string text_;
};

TEST(TableShapes, EachGivesTheCleanTableOrAQuestionWhoseAnswerDoes) {
  size_t question_count = 0;
  for (uint32_t seed = 0; seed < 5000; ++seed) {
    const ShapedTable shaped(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, shaped.text().substr(0, 300)));
    std::string options;
    Result<Table> table = ReadQuotes(shaped.text());
    for (; !table.ok(); table = ReadQuotes(shaped.text(), options)) {
      ++question_count;
      const std::string answer = shaped.ChooseAnswer(table.error().message);
      ASSERT_TRUE(shaped.is_ambiguous() && !answer.empty()) << table.error().message;
      options += "," + answer;
    }
    ASSERT_EQ(table->values, shaped.values()) << options;
  }
  EXPECT_GT(question_count, 0);
}

struct ExportShape {
  std::string_view tool;
  std::string text;
  std::vector<std::string> answers;  // The option of each question, in turn.
  std::vector<double> values = {10.5, 11.25, 12.5};
};

// Each file's prices are, oldest first, 10.5, 11.25 and 12.5, and for a second asset 7.5, 7.25
// and 7.75.
const std::vector<double> kTwoAssets = {10.5, 7.5, 11.25, 7.25, 12.5, 7.75};
const std::vector<ExportShape> kExportShapes = {
    {"numpy savetxt", "1.05e+01 7.5e+00\n1.125e+01 7.25e+00\n1.25e+01 7.75e+00\n", {}, kTwoAssets},
    {"numpy savetxt with a header",
     "# a b\n10.50   7.50\n11.25   7.25\n12.50   7.75\n",
     {},
     kTwoAssets},
    {"R write.table",
     "\"a\" \"b\"\n\"1\" 10.5 7.5\n\"2\" 11.25 7.25\n\"3\" 12.5 7.75\n",
     {},
     kTwoAssets},
    {"pandas, quarters", ",a\n2024Q1,12.5\n2023Q4,11.25\n2023Q3,10.5\n"},
    {"yfinance, closes",
     "Price,Close,Close\nTicker,A,B\nDate,,\n2024-01-02,10.5,7.5\n2024-01-03,11.25,7.25\n2024-01-"
     "04,12.5,7.75\n",
     {},
     kTwoAssets},
    {"yfinance, all fields",
     "Price,Close,Close,Volume,Volume\nTicker,A,B,A,B\nDate,,,,\n2024-01-02,10.5,7.5,90,80\n"
     "2024-01-03,11.25,7.25,70,85\n2024-01-04,12.5,7.75,95,60\n",
     {"columns=2+3"},
     kTwoAssets},
    {"Nasdaq",
     "Date,Close/Last,Volume,Open,High,Low\n01/16/2024,$12.50,900,$12,$13,$11\n"
     "01/15/2024,$11.25,700,$11,$12,$10\n01/12/2024,$10.50,800,$10,$11,$9\n",
     {"columns=2"}},
    {"Alpha Vantage",
     "timestamp,open,high,low,close,adjusted_close,volume,dividend_amount,split_coefficient\n"
     "2024-01-04,24,26,23,25,12.5,900,0,1\n2024-01-03,22,23,21,22.5,11.25,700,0,1\n"
     "2024-01-02,20,22,19,21,10.5,800,0,1\n",
     {"columns=6"}},
    {"Investing.com",
     "\"Date\",\"Price\",\"Open\",\"High\",\"Low\",\"Vol.\",\"Change %\"\n"
     "01/16/2024,12.50,12,13,11,1.2M,11.1%\n01/15/2024,11.25,11,12,10,0.9M,7.1%\n"
     "01/12/2024,10.50,10,11,9,1.1M,0.0%\n",
     {"columns=2"}},
    {"Stooq",
     "<TICKER>,<PER>,<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<VOL>,<OPENINT>\n"
     "A.US,D,20240102,000000,10,11,9,10.5,800,0\nA.US,D,20240103,000000,11,12,10,11.25,700,0\n"
     "A.US,D,20240104,000000,12,13,11,12.5,900,0\n",
     {"columns=8"}},
    {"CoinGecko",
     "snapped_at,price,market_cap,total_volume\n2024-01-02 00:00:00 UTC,10.5,105,80\n"
     "2024-01-03 00:00:00 UTC,11.25,112,70\n2024-01-04 00:00:00 UTC,12.5,125,90\n",
     {"columns=2"}},
    {"ECB",
     "Date,USD,CYP,EEK,JPY,\n2024-01-04,12.5,N/A,N/A,7.75,\n2024-01-03,11.25,N/A,N/A,7.25,\n"
     "2024-01-02,10.5,N/A,3,7.5,\n",
     {"columns=2+5"},
     kTwoAssets},
    {"FRED", "observation_date,SP500\n2024-01-02,10.5\n2024-01-03,11.25\n2024-01-04,12.5\n"},
    {"TensorBoard",
     "Wall "
     "time,Step,Value\n1704153600.25,0,10.5\n1704153611.5,50,11.25\n1704153622.75,100,12.5\n",
     {"columns=3"}},
    {"one row for each date and ticker",
     "Date,Ticker,Close\n2024-01-04,A,12.5\n2024-01-03,A,11.25\n2024-01-02,A,10.5\n2024-01-02,B,"
     "7.5\n"
     "2024-01-03,B,7.25\n2024-01-04,B,7.75\n",
     {"pivot=2"},
     kTwoAssets},
    {"tickers that are numbers",
     "7203,6758\n10.5,7.5\n11.25,7.25\n12.5,7.75\n",
     {"header=yes"},
     kTwoAssets},
    {"names and units",
     "a,b\nUSD,EUR\n10.5,7.5\n11.25,7.25\n12.5,7.75\n",
     {"header=2"},
     kTwoAssets},
    {"months in French",
     "date,a\n3 mars 2024,12.5\n3 f\u00e9vrier 2024,11.25\n3 janvier 2024,10.5\n",
     {"order=reverse"}},
    {"SAS", "dt,a\n04JAN2024,12.5\n03JAN2024,11.25\n02JAN2024,10.5\n"},
    {"a named zone",
     "when,a\n2024-01-02 16:00 EST,12.5\n2024-01-02 15:00 EST,11.25\n2024-01-02 9:30 EST,10.5\n"},
    {"months as an index", ",a\n202403,12.5\n202402,11.25\n202401,10.5\n", {"order=reverse"}},
    {"short quarters", "dt,a\n3Q20,12.5\n2Q20,11.25\n1Q20,10.5\n", {"order=reverse"}},
    {"a counter beside unknown dates",
     "round,Date,a\n1,4 mai 2024,12.5\n2,3 mai 2024,11.25\n3,2 mai 2024,10.5\n",
     {"order=reverse"}},
    {"quotes in camel case",
     "date,openPrice,closePrice\n2024-01-02,10,10.5\n2024-01-03,11,11.25\n2024-01-04,12,12.5\n",
     {"columns=3"}},
    {"the ticker SUM",
     "Ticker,Date,Close\nA,2024-01-02,10.5\nA,2024-01-03,11.25\nA,2024-01-04,12.5\n"
     "SUM,2024-01-02,7.5\nSUM,2024-01-03,7.25\nSUM,2024-01-04,7.75\n",
     {"pivot=1"},
     kTwoAssets},
    {"a fiscal year", "year,month,a\n2024,11,10.5\n2024,12,11.25\n2024,1,12.5\n", {"order=file"}},
    {"two centuries", "Date,a\n12/31/67,10.5\n12/31/68,11.25\n12/31/69,12.5\n", {"order=file"}}};

TEST(TableShapes, ToolsExportsGiveTheirPrices) {
  for (const auto& [tool, text, answers, values] : kExportShapes) {
    SCOPED_TRACE(tool);
    std::string options;
    for (const std::string& answer : answers) {
      EXPECT_THAT(ErrorOf(ReadQuotes(text, options)), HasSubstr(answer + " "));
      options += "," + answer;
    }
    const Result<Table> table = ReadQuotes(text, options);
    EXPECT_EQ(table.ok() ? table->values : std::vector<double>(), values) << ErrorOf(table);
  }
}

TEST(TableShapes, BinancesQuotesWithoutAHeaderAreAQuestion) {
  std::string text;
  for (int i = 0; i < 20; ++i)
    text += fmt::format("{},10.{},11.5,9.5,10.{},{}.5\n", 1'704'153'600'000 + 60'000 * i, i % 3,
                        (i + 1) % 3, 500 + i % 7);
  EXPECT_THAT(ErrorOf(ReadQuotes(text)), HasSubstr("add columns=5 to use the close"));
  EXPECT_EQ(Must(ReadQuotes(text, ",columns=5")).values.back(), 10.2);
}

TEST(TableShapes, APivotNeedsEachAssetOnceAtEachTime) {
  const std::string text =
      "Date,Ticker,Close\n2024-01-02,A,1.5\n2024-01-02,B,2.5\n2024-01-03,A,1.25\n";
  EXPECT_THAT(ErrorOf(ReadQuotes(text, ",pivot=Ticker")),
              HasSubstr("no row gives 'B' at the time '2024-01-03'"));
  EXPECT_THAT(ErrorOf(ReadQuotes(text + "2024-01-03,A,3.5\n", ",pivot=Ticker")),
              HasSubstr("rows 4 and 5 both give 'A'"));
}

TEST(TableShapes, TheOptionForAWideTableIsWhole) {
  std::string header = "Total";
  std::string row = "9";
  for (int i = 0; i < 500; ++i) {
    header.insert(0, fmt::format("s{},", i));
    row.insert(0, "0.5,");
  }
  const std::string text = header + "\n" + row + "\n";
  EXPECT_THAT(ErrorOf(ReadQuotes(text)), HasSubstr("add columns=1-500 to ignore it"));
  EXPECT_EQ(Must(ReadQuotes(text, ",columns=1-500")).names.size(), 500);
}

}  // namespace
}  // namespace arena::testing
