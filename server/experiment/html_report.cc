#include "server/experiment/html_report.h"

#include <absl/strings/str_replace.h>
#include <nlohmann/json.hpp>

#include "server/experiment/cell_bound.h"
#include "server/experiment/pairs.h"
#include "server/os/files.h"
#include "server/web/assets.h"

namespace arena {
namespace {

using PageData = nlohmann::json;

constexpr const char* kReportName = "report.html";

// Six decimals are more than a chart can show, and keep the page small.
double ForChart(double number) { return std::stod(fmt::format("{:.6f}", number)); }

PageData PointData(const CurvePoint& point) {
  return {point.round, ForChart(point.mean_regret), ForChart(kZ95 * point.standard_error)};
}

PageData PairData(const PairCells& horizons) {
  const Cell& cell = horizons.front()->cell;
  PageData pair = {{"game", cell.game_label},       {"adversary", cell.adversary.label},
                   {"learner", cell.learner.label}, {"ends", PageData::array()},
                   {"bounds", PageData::array()},   {"problems", PageData::array()}};
  const CellResult* longest = nullptr;
  for (const CellResult* result : horizons) {
    if (!result->completed()) {
      pair["problems"].push_back({{"rounds", HorizonOf(*result)}, {"reason", result->problem}});
      continue;
    }
    longest = result;
    pair["ends"].push_back(PointData(result->outcome.curve.back()));
    if (const std::optional<CellBound> bound = BoundOf(*result))
      pair["bounds"].push_back({HorizonOf(*result), ForChart(bound->regret), bound->vacuous});
  }
  if (longest == nullptr) return pair;
  pair["lanes"] = longest->outcome.lanes.size();
  pair["command"] = longest->cell.Command();
  for (const CurvePoint& point : longest->outcome.curve) pair["curve"].push_back(PointData(point));
  if (const std::optional<Growth> growth = GrowthOf(horizons))
    pair["growth"] = {{"exponent", growth->exponent}, {"margin", growth->margin}};
  return pair;
}

// Users' text enters the page here alone. Without a '<' it cannot end its <script> element.
std::string ScriptData(const ReportHeading& heading, const std::vector<CellResult>& results) {
  PageData data = {{"title", heading.title},
                   {"configuration", heading.configuration},
                   {"seed", std::to_string(heading.seed)},  // JavaScript's numbers have 53 bits.
                   {"version", ARENA_VERSION},
                   {"findings", PageData::array()},
                   {"pairs", PageData::array()}};
  for (const auto& [claim, measurement, verdict, note] : heading.findings) {
    data["findings"].push_back(
        {{"claim", claim}, {"measurement", measurement}, {"verdict", verdict}, {"note", note}});
  }
  for (const PairCells& pair : ByPair(results)) data["pairs"].push_back(PairData(pair));
  return absl::StrReplaceAll(data.dump(-1, ' ', false, PageData::error_handler_t::replace),
                             {{"<", "\\u003c"}});
}

}  // namespace

Status WriteHtmlReport(const ReportHeading& heading, const std::vector<CellResult>& results,
                       const std::filesystem::path& folder) {
  const auto& assets = WebAssets();
  return WriteFile(folder / kReportName,
                   fmt::format(fmt::runtime(assets.at(kReportName)),
                               fmt::arg("data", ScriptData(heading, results)),
                               fmt::arg("style_css", assets.at("style.css")),
                               fmt::arg("chart_min_js", assets.at("chart.min.js")),
                               fmt::arg("charts_js", assets.at("charts.js")),
                               fmt::arg("report_js", assets.at("report.js"))));
}

// The signature is the template up to its title, which names this program.
OutputTarget GetHtmlReportOutput() {
  const std::string_view page = WebAssets().at(kReportName);
  return {kReportName, {std::string(page.substr(0, page.find("</title>")))}};
}

}  // namespace arena
