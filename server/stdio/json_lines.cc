#include "server/stdio/json_lines.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "game/base/text.h"
#include "game/limits.h"
#include "proto/game_wire.h"

namespace arena::json_lines {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using Json = nlohmann::json;

Json ToJson(const Message& message);

// FEEDBACK_ONE_BIT becomes "one-bit".
std::string EnumWord(const google::protobuf::EnumValueDescriptor& value) {
  const size_t prefix = value.type()->value(0)->name().rfind("UNSPECIFIED");
  std::string word(value.name().substr(prefix));
  for (char& c : word) c = c == '_' ? '-' : static_cast<char>(std::tolower(c));
  return word;
}

// Element `i` of a repeated field, or else the field itself.
Json ValueOf(const Message& m, const FieldDescriptor* f, int i) {
  const auto& r = *m.GetReflection();
  const bool list = f->is_repeated();
  switch (f->cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return list ? r.GetRepeatedDouble(m, f, i) : r.GetDouble(m, f);
    case FieldDescriptor::CPPTYPE_UINT32:
      return list ? r.GetRepeatedUInt32(m, f, i) : r.GetUInt32(m, f);
    case FieldDescriptor::CPPTYPE_BOOL:
      return list ? r.GetRepeatedBool(m, f, i) : r.GetBool(m, f);
    case FieldDescriptor::CPPTYPE_STRING:
      return list ? r.GetRepeatedString(m, f, i) : r.GetString(m, f);
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return ToJson(list ? r.GetRepeatedMessage(m, f, i) : r.GetMessage(m, f));
    case FieldDescriptor::CPPTYPE_ENUM:
      return EnumWord(*r.GetEnum(m, f));
    default:
      return r.GetUInt64(m, f);
  }
}

// Protobuf's own JSON writes 64-bit numbers as text and leaves zeros out, which would trip a short
// script. Files are left out here, since the game is described without them.
Json ToJson(const Message& message) {
  Json object = Json::object();
  const auto& reflection = *message.GetReflection();
  for (int f = 0; f < message.GetDescriptor()->field_count(); ++f) {
    const FieldDescriptor* field = message.GetDescriptor()->field(f);
    if (field->type() == FieldDescriptor::TYPE_BYTES) continue;
    Json& value = object[std::string(field->name())];
    if (field->is_repeated()) {
      value = Json::array();
      for (int i = 0; i < reflection.FieldSize(message, field); ++i)
        value.push_back(ValueOf(message, field, i));
    } else if (!field->has_presence() || reflection.HasField(message, field)) {
      value = ValueOf(message, field, 0);
    }
  }
  return object;
}

// `,"name":[[…],[…]]`, from a flat array with a row for each lane; or nothing, if that is empty.
std::string Rows(std::string_view name, const std::vector<double>& flat, size_t lanes) {
  if (flat.empty()) return "";
  std::vector<std::string> rows(lanes);
  for (size_t lane = 0; lane < lanes; ++lane) {
    rows[lane] = fmt::format("[{}]", fmt::join(LaneOf(flat, lane, flat.size() / lanes), ","));
  }
  return fmt::format(R"(,"{}":[{}])", name, fmt::join(rows, ","));
}

// The answer as an array with an entry for each lane, each an array of numbers.
Result<Json> ReadLanes(std::string_view line, const Game& game) {
  if (line.find_first_not_of(" \t\r") == line.npos) {
    return Invalid("its answer is a blank line; write exactly one line for each act");
  }
  constexpr int kMostDepth = 2;
  const auto shallow = [](int depth, Json::parse_event_t, Json&) {
    return depth <= kMostDepth + 1;
  };
  Json answer = Json::parse(line, shallow, /*allow_exceptions=*/false);
  if (answer.is_discarded()) {
    const bool not_finite = line.find("NaN") != line.npos || line.find("Inf") != line.npos;
    return Invalid("its answer {} {}", Quote(line),
                   not_finite ? "holds NaN or infinity, but every number must be finite"
                              : "is not JSON; write anything but moves to standard error");
  }
  if (answer.is_object() && answer.contains("decline") && answer["decline"].is_string()) {
    return Error{ErrorCode::kDenied,
                 Printable(answer["decline"].get<std::string>(), kMaxReasonBytes)};
  }
  const bool nested = answer.is_array() && answer.size() == 1 && answer[0].is_array();
  if (game.lanes == 1 && !nested) answer = Json::array({answer});
  if (!answer.is_array() || answer.size() != game.lanes) {
    return Invalid("its answer {} must be an array with an entry for each of {} lanes", Quote(line),
                   game.lanes);
  }
  for (Json& lane : answer) {
    if (!lane.is_array()) lane = Json::array({lane});
    if (!std::all_of(lane.begin(), lane.end(), [](const Json& x) { return x.is_number(); })) {
      return Invalid("its answer {} must hold numbers alone", Quote(line));
    }
  }
  return answer;
}

Status AppendRows(const Json& lanes, size_t width, std::vector<double>& flat) {
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    if (lanes[lane].size() != width) {
      return Invalid("its answer has {} numbers for lane {}, but needs {}", lanes[lane].size(),
                     lane, width);
    }
    for (const Json& x : lanes[lane]) flat.push_back(x.get<double>());
  }
  return {};
}

}  // namespace

std::string Start(const Game& game, Seat seat, uint32_t seed, std::optional<uint64_t> bot_seed) {
  v1::Game described;
  wire::Write(game, described);
  Json line = {
      {"type", "start"}, {"seat", Name(seat)}, {"seed", seed}, {"game", ToJson(described)}};
  // A string, because many JSON parsers round integers above 2^53.
  if (bot_seed) line["bot_seed"] = std::to_string(*bot_seed);
  return line.dump() + "\n";
}

std::string Act(Round round) { return fmt::format("{{\"type\":\"act\",\"round\":{}}}\n", round); }

std::string Observe(const Game& game, const Observation& observation, const Decisions& played) {
  std::string parts;
  if (game.feedback == FeedbackKind::kSemiBandit) {
    std::vector<std::string> rows;
    std::span<const double> rest = observation.parts;
    played.ForEach(game.lanes, [&](size_t /*lane*/, DecisionView decision) {
      rows.push_back(fmt::format("[{}]", fmt::join(rest.first(decision.indices.size()), ",")));
      rest = rest.subspan(decision.indices.size());
    });
    parts = fmt::format(R"(,"parts":[{}])", fmt::join(rows, ","));
  }
  const bool linear = observation.gradients.empty();  // A linear cost is its own gradient.
  return fmt::format(
      "{{\"type\":\"observe\",\"round\":{},\"loss\":[{}]{}{}{}}}\n", observation.round,
      fmt::join(observation.losses, ","), Rows("cost", observation.costs, game.lanes),
      Rows("gradient", linear ? observation.costs : observation.gradients, game.lanes), parts);
}

std::string Observe(const Game& game, const Reveal& reveal) {
  const DecisionShape& shape = game.space->shape();
  const bool single = shape.kind == DecisionShape::Kind::kIndices && shape.length == 1;
  std::vector<std::string> rows;
  reveal.decisions.ForEach(game.lanes, [&](size_t /*lane*/, DecisionView decision) {
    rows.push_back(single ? std::to_string(decision.index())
                          : fmt::format("[{}{}]", fmt::join(decision.indices, ","),
                                        fmt::join(decision.point, ",")));
  });
  return fmt::format("{{\"type\":\"observe\",\"round\":{},\"decision\":[{}]}}\n", reveal.round,
                     fmt::join(rows, ","));
}

Status ReadMove(std::string_view line, const Game& game, Decisions& decisions) {
  const Json lanes = ARENA_TRY(ReadLanes(line, game));
  const DecisionShape& shape = game.space->shape();
  decisions.Clear();
  if (shape.kind == DecisionShape::Kind::kPoint)
    return AppendRows(lanes, shape.length, decisions.points);
  for (const Json& lane : lanes) {
    decisions.lengths.push_back(lane.size());
    for (const Json& entry : lane) {
      const double index = entry.get<double>();
      if (index < 0 || index > UINT32_MAX || index != std::floor(index)) {
        return Invalid("its answer has the index {}, but indices are whole numbers from 0", index);
      }
      decisions.indices.push_back(static_cast<uint32_t>(index));
    }
  }
  return {};
}

Status ReadMove(std::string_view line, const Game& game, Costs& costs) {
  costs.clear();
  return AppendRows(ARENA_TRY(ReadLanes(line, game)), game.width(), costs);
}

}  // namespace arena::json_lines
