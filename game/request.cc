#include "game/request.h"

#include <algorithm>
#include <array>

#include "game/base/text.h"

namespace arena {
namespace {

constexpr std::array<std::string_view, 4> kFeedbackNames = {"bandit", "full", "semi-bandit",
                                                            "one-bit"};

std::string Show(uint64_t value) { return std::to_string(value); }
std::string Show(bool value) { return value ? "yes" : "no"; }
std::string Show(FeedbackKind value) { return std::string(Name(value)); }
std::string Show(Duration value) { return FormatDuration(value); }

// Fills one request's gaps from another, and lists where both state something different.
class Combiner {
 public:
  void Combine(GameRequest& into, const GameRequest& from) {
    if (into.space && from.space) Combine(*into.space, *from.space, "space");
    if (!into.space) into.space = from.space;
    Combine(into.costs, from.costs);
    Combine(into.feedback, from.feedback, "feedback");
    Combine(into.oblivious, from.oblivious, "oblivious");
    Combine(into.rounds, from.rounds, "rounds");
    Combine(into.lanes, from.lanes, "lanes");
    Combine(into.startup_time, from.startup_time, "start-up time");
    Combine(into.move_time, from.move_time, "move time");
    Combine(into.bank, from.bank, "bank");
    Combine(into.return_time, from.return_time, "return time");
    Combine(into.record, from.record, "recording");
    // A message must not give the other party's seed away.
    if (into.seed && from.seed && into.seed != from.seed) conflicts_.emplace_back("the seed");
    if (!into.seed) into.seed = from.seed;
    if (into.labels.empty()) into.labels = from.labels;
    if (into.file_summary.empty()) into.file_summary = from.file_summary;
  }

  const std::vector<std::string>& conflicts() const { return conflicts_; }

 private:
  void Conflict(std::string_view what, std::string_view a, std::string_view b) {
    conflicts_.push_back(fmt::format("{} ({} against {})", what, Quote(a), Quote(b)));
  }

  template <class T>
  void Combine(std::optional<T>& into, const std::optional<T>& from, std::string_view what) {
    if (into && from && into != from) Conflict(what, Show(*into), Show(*from));
    if (!into) into = from;
  }

  void Combine(Spec& into, const Spec& from, std::string_view what) {
    if (into.name != from.name) return Conflict(what, into.name, from.name);
    for (const auto& [key, value] : from.settings) {
      const std::string* own = into.Find(key);
      if (own == nullptr) {
        into.settings.push_back({key, value});
        if (key == "file") into.file = from.file;
      } else if (key == "file") {
        if (into.file && from.file && *into.file != *from.file) {
          conflicts_.push_back(fmt::format("the content of the {}'s file", what));
        }
        if (!into.file) into.file = from.file;
      } else if (*own != value &&
                 !(ParseNumber(value) && ParseNumber(value) == ParseNumber(*own))) {
        Conflict(fmt::format("the {}'s {}", what, Quote(key)), *own, value);
      }
    }
  }

  void Combine(std::vector<Spec>& into, const std::vector<Spec>& from) {
    if (into.empty()) {
      into = from;
    } else if (into.size() == from.size()) {
      for (size_t i = 0; i < into.size(); ++i) Combine(into[i], from[i], "cost family");
    } else if (!from.empty()) {
      const auto name = [](const Spec& spec) { return spec.name; };
      Conflict("cost families", Join(into, "+", name), Join(from, "+", name));
    }
  }

  std::vector<std::string> conflicts_;
};

}  // namespace

std::string_view Name(FeedbackKind feedback) {
  return kFeedbackNames[static_cast<size_t>(feedback)];
}

Result<FeedbackKind> ParseFeedback(std::string_view name) {
  const auto* const found = std::ranges::find(kFeedbackNames, name);
  if (found != kFeedbackNames.end()) {
    return static_cast<FeedbackKind>(found - kFeedbackNames.begin());
  }
  return Invalid("there is no feedback {}; the choices are {}", Quote(name),
                 Join(kFeedbackNames, ", "));
}

Result<GameRequest> Merge(GameRequest a, const GameRequest& b) {
  Combiner combiner;
  combiner.Combine(a, b);
  if (combiner.conflicts().empty()) return a;
  return Invalid("the two requests disagree on {}", Join(combiner.conflicts(), " and on "));
}

GameRequest FillFrom(GameRequest request, const GameRequest& defaults) {
  Combiner().Combine(request, defaults);
  return request;
}

}  // namespace arena
