#include "game/moves.h"

namespace arena {
namespace {

Status CheckLengths(std::span<const uint32_t> lengths, const DecisionShape& shape, size_t lanes,
                    size_t indices) {
  if (lengths.size() != lanes) {
    return Invalid("the move has {} lengths, but needs one for each of {} lanes", lengths.size(),
                   lanes);
  }
  const bool fixed = shape.kind == DecisionShape::Kind::kIndices;
  size_t total = 0;
  for (size_t lane = 0; lane < lanes; ++lane) {
    if (fixed ? lengths[lane] != shape.length : lengths[lane] > shape.length) {
      return Invalid("lane {} has {} indices, but a decision has {}{}", lane, lengths[lane],
                     fixed ? "" : "at most ", shape.length);
    }
    total += lengths[lane];
  }
  if (total == indices) return {};
  return Invalid("the move has {} indices, but its lengths add up to {}", indices, total);
}

}  // namespace

Decision::Decision(DecisionView view) : point_(view.point.begin(), view.point.end()) {
  if (view.indices.size() > kFewIndices) {
    indices_.assign(view.indices.begin(), view.indices.end());
    return;
  }
  for (const uint32_t index : view.indices) few_[count_++] = index;
}

void Decisions::Clear() {
  indices.clear();
  lengths.clear();
  points.clear();
}

DecisionView Decisions::Of(size_t lane, size_t lanes) const {
  DecisionView found;
  ForEach(lanes, [&](size_t each, DecisionView decision) {
    if (each == lane) found = decision;
  });
  return found;
}

Status Decisions::CheckShape(const DecisionShape& shape, size_t lanes) const {
  const bool continuous = shape.kind == DecisionShape::Kind::kPoint;
  if (continuous && !(indices.empty() && lengths.empty())) {
    return Invalid("the move has indices, but this space takes points");
  }
  if (!continuous && !points.empty()) {
    return Invalid("the move has points, but this space takes indices");
  }
  if (!lengths.empty() || shape.kind == DecisionShape::Kind::kIndexList) {
    return CheckLengths(lengths, shape, lanes, indices.size());
  }
  const size_t size = continuous ? points.size() : indices.size();
  if (size == lanes * shape.length) return {};
  return Invalid("the move's length is {}, but must be {} (lanes × {} = {} × {})", size,
                 lanes * shape.length, continuous ? "coordinates" : "indices", lanes, shape.length);
}

}  // namespace arena
