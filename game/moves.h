// What the seats play. A move covers all lanes, in flat arrays.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#include "game/base/result.h"

namespace arena {

// One lane's decision, borrowed. A finite space uses `indices`; a continuous one uses `point`.
struct DecisionView {
  std::span<const uint32_t> indices;
  std::span<const double> point;

  // The index of a one-index decision, such as an arm.
  uint32_t index() const { return indices[0]; }
};

// One lane's decision, owned: an arm, a list of items or links, or a point.
class Decision {
 public:
  // One index, or a view of at most this many, is kept without an allocation.
  static constexpr size_t kFewIndices = 7;
  Decision() = default;
  template <std::integral Index>
  Decision(Index index) : few_{static_cast<uint32_t>(index)}, count_(1) {}
  Decision(std::vector<uint32_t> indices) : indices_(std::move(indices)) {}
  Decision(std::vector<double> point) : point_(std::move(point)) {}
  explicit Decision(DecisionView view);

  DecisionView view() const {
    return {count_ > 0 ? std::span(few_).first(count_) : std::span(indices_), point_};
  }
  operator DecisionView() const { return view(); }

 private:
  std::vector<uint32_t> indices_;
  std::vector<double> point_;
  std::array<uint32_t, kFewIndices> few_{};
  uint32_t count_ = 0;  // Of those.
};

// The form of a decision in some space.
struct DecisionShape {
  enum class Kind { kIndices, kIndexList, kPoint };

  Kind kind = Kind::kIndices;
  size_t length = 1;     // Indices or coordinates a lane; for kIndexList, the most.
  uint32_t choices = 0;  // Every index is below this.
};

// The learner's move: every lane's decision, one after another.
struct Decisions {
  std::vector<uint32_t> indices;
  std::vector<uint32_t> lengths;  // How many indices each lane has. Needed for kIndexList alone.
  std::vector<double> points;

  void Clear();
  // Appends the next lane's decision.
  void Add(DecisionView decision) {
    for (const uint32_t index : decision.indices) indices.push_back(index);
    if (decision.point.empty()) {
      lengths.push_back(static_cast<uint32_t>(decision.indices.size()));
    } else {
      points.insert(points.end(), decision.point.begin(), decision.point.end());
    }
  }

  // Whether the arrays have the sizes that `lanes` decisions of this shape need.
  Status CheckShape(const DecisionShape& shape, size_t lanes) const;

  // One lane's decision, in time that grows with the lanes. Needs CheckShape to have passed.
  DecisionView Of(size_t lane, size_t lanes) const;

  // Calls visit(lane, DecisionView) in order. Needs CheckShape to have passed.
  template <class Visit>
  void ForEach(size_t lanes, Visit visit) const {
    const size_t dimension = points.size() / lanes;
    const size_t usual_length = indices.size() / lanes;
    for (size_t lane = 0, start = 0; lane < lanes; ++lane) {
      const size_t length = lengths.empty() ? usual_length : lengths[lane];
      visit(lane, DecisionView{std::span(indices).subspan(start, length),
                               std::span(points).subspan(lane * dimension, dimension)});
      start += length;
    }
  }
};

// The adversary's move: every lane's cost, one after another, each as wide as the game says.
using Costs = std::vector<double>;

// Row `lane` of a flat array whose rows hold `width` numbers.
template <class Array>
auto LaneOf(Array& flat, size_t lane, size_t width) {
  return std::span(flat).subspan(lane * width, width);
}

}  // namespace arena
