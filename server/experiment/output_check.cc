#include "server/experiment/output_check.h"

#include "server/experiment/html_report.h"
#include "server/experiment/tidy_csv.h"

namespace arena {

std::vector<std::filesystem::path> ListInputs(const Cell& cell) {
  std::vector<std::filesystem::path> inputs;
  for (const Spec* spec : cell.ListSpecs()) {
    if (const std::string* path = spec->Find("file")) inputs.emplace_back(*path);
  }
  for (const Contender* bot : {&cell.learner, &cell.adversary}) {
    if (bot->sources) inputs.insert(inputs.end(), bot->sources->begin(), bot->sources->end());
    for (const std::string& argument : bot->program) {
      inputs.emplace_back(argument.substr(argument.starts_with('-') ? argument.find('=') + 1 : 0));
    }
  }
  return inputs;
}

Status CheckExperimentOutputs(const std::filesystem::path& directory,
                              const std::vector<std::filesystem::path>& inputs,
                              std::vector<OutputTarget> other_outputs) {
  std::vector<OutputTarget> targets = ListTidyCsvOutputs();
  targets.push_back(GetHtmlReportOutput());
  std::ranges::move(other_outputs, std::back_inserter(targets));
  for (OutputTarget& target : targets) {
    target.path = directory / target.path;
    ARENA_TRY(CheckOverwrite(target, inputs));
  }
  return {};
}

}  // namespace arena
