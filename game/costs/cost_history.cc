#include "game/costs/cost_history.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arena {
namespace {

// Within a stretch the gradient is a plain sum, and across stretches a compensated one.
constexpr size_t kBlocksPerStretch = 32;
constexpr size_t kUnfoldedNumbers = 512;
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// How many blocks are folded at once. All their rows go into one plain sum, which is kept as short
// as a block and a stretch.
size_t BlocksPerFold(const Term& term) {
  return std::clamp<size_t>(kUnfoldedNumbers / term.width(), 1,
                            1 + kBlocksPerStretch / (term.rows() + 1));
}

// A rounding for each addition in a row, across the rows, and along a stretch.
double RoundingOf(const Term& term, Numbers block, const Extent& extent) {
  return term.Size(block, extent) * kEpsilon *
         static_cast<double>(term.dimension() + term.rows() + kBlocksPerStretch);
}

// Calls visit(blocks, 1) on copies of scattered blocks, laid end to end.
void InStretches(std::span<const double* const> starts, size_t width, std::vector<double>& blocks,
                 const auto& visit) {
  while (!starts.empty()) {
    const size_t count = std::min(starts.size(), kBlocksPerStretch);
    blocks.resize(count * width);
    for (size_t k = 0; k < count; ++k) std::copy_n(starts[k], width, &blocks[k * width]);
    visit(blocks, 1);
    starts = starts.subspan(count);
  }
}

}  // namespace

double CostHistory::Bytes(const ConvexCosts& costs, Round rounds, size_t marks) {
  size_t each_round = 0;
  size_t each_mark = sizeof(Snapshot);
  size_t unfolded = 0;
  for (size_t i = 0; i < costs.blocks().size(); ++i) {
    const Term& term = costs.term(i);
    each_mark += term.folded_width() * sizeof(double);
    if (term.folded_width() == 0) {
      each_round += term.width() * sizeof(double) + sizeof(Stretch);
    } else {
      unfolded += BlocksPerFold(term) * term.width() * sizeof(double);
    }
  }
  // The running sums take the room of two marks.
  return static_cast<double>(each_round * rounds + each_mark * (marks + 2) + unfolded);
}

CostHistory::CostHistory(const ConvexCosts& costs)
    : costs_(&costs), records_(costs.blocks().size()) {
  for (size_t i = 0; i < records_.size(); ++i) {
    records_[i].folded.resize(costs.term(i).folded_width());
    records_[i].fold_at = BlocksPerFold(costs.term(i)) * costs.term(i).width();
    has_flats_ = has_flats_ || costs.term(i).has_flats();
  }
}

void CostHistory::Add(Numbers cost) {
  ++rounds_;
  constant_.Add(cost.back());
  rounding_ += 2 * kEpsilon * std::abs(cost.back());
  for (size_t i = 0; i < records_.size(); ++i) {
    const Numbers block = costs_->blocks()[i].Of(cost);
    rounding_ += RoundingOf(costs_->term(i), block, costs_->extent());
    if (records_[i].folded.empty()) {
      Keep(block, records_[i].stretches);
      continue;
    }
    std::vector<double>& unfolded = records_[i].unfolded;
    unfolded.reserve(records_[i].fold_at);
    unfolded.insert(unfolded.end(), block.begin(), block.end());
    if (unfolded.size() == records_[i].fold_at) Fold(i);
  }
}

void CostHistory::Fold(size_t term) {
  Record& record = records_[term];
  if (!record.unfolded.empty()) costs_->term(term).Fold(record.unfolded, record.folded);
  record.unfolded.clear();
}

void CostHistory::Keep(Numbers block, std::vector<Stretch>& stretches) {
  if (stretches.empty()) {
    stretches.push_back({{block.begin(), block.end()}});
    return;
  }
  auto& [blocks, repeats] = stretches.back();
  if (!std::ranges::equal(block, Numbers(blocks).last(block.size()))) {
    if (repeats == 1 && blocks.size() < kBlocksPerStretch * block.size()) {
      // Room for the whole stretch at once, unless this history has yet to fill one.
      if (stretches.size() > 1) blocks.reserve(kBlocksPerStretch * block.size());
      blocks.insert(blocks.end(), block.begin(), block.end());
    } else {
      stretches.push_back({{block.begin(), block.end()}});
    }
  } else if (blocks.size() == block.size()) {
    ++repeats;
  } else {
    blocks.resize(blocks.size() - block.size());
    blocks.shrink_to_fit();
    stretches.push_back({{block.begin(), block.end()}, 2});
  }
}

void CostHistory::Mark() {
  for (size_t i = 0; i < records_.size(); ++i) Fold(i);
  Snapshot& mark = marks_.emplace_back(Snapshot{rounds_, constant_.value(), rounding_});
  for (const Record& record : records_) {
    mark.folded.reserve(mark.folded.size() + record.folded.size());
    for (const Sum& sum : record.folded) mark.folded.push_back(sum.value());
  }
}

void CostHistory::Total::ForEachStretch(size_t term, const auto& visit) const {
  const size_t width = history_.costs_->term(term).width();
  auto stretch = history_.records_[term].stretches.begin();
  for (Round left = rounds(); left > 0; ++stretch) {
    const size_t count = std::min<Round>(stretch->blocks.size() / width, left);
    const Round repeats = std::min(stretch->repeats, left);
    visit(Numbers(stretch->blocks).first(count * width), repeats);
    left -= count * repeats;
  }
}

bool CostHistory::Total::Sift(Numbers point, double smoothing) const {
  constexpr double kCoarse = 1e-3;  // Times C. At more smoothing, too many blocks are bent.
  constexpr double kStale = 100;    // Once the smoothing has fallen this far, far fewer are.
  constexpr Round kFewRounds = 32;
  constexpr double kReach = 10;  // In outer radii, for a smoothing of C.
  const ConvexCosts& costs = *history_.costs_;
  if (!history_.has_flats_ || smoothing > kCoarse * costs.bound() || rounds() < kFewRounds)
    return false;
  double radius = kReach * costs.body().outer_radius() * smoothing / costs.bound();
  if (smoothing <= sieve_.smoothing && smoothing * kStale > sieve_.smoothing) {
    offset_.assign(point.begin(), point.end());
    AddScaled(offset_, -1, sieve_.anchor);
    const double moved = Norm(offset_);
    if (moved <= sieve_.radius) return true;
    radius = 2 * moved;
  }
  sieve_.anchor.assign(point.begin(), point.end());
  sieve_.radius = radius;
  sieve_.smoothing = smoothing;
  sieve_.bent.resize(history_.records_.size());
  offset_.assign(point.size(), 0);
  total_.Start(0, sieve_.flat);
  for (size_t i = 0; i < sieve_.bent.size(); ++i) {
    sieve_.bent[i].clear();
    if (!costs.term(i).has_flats()) continue;
    ForEachStretch(i, [&](Numbers blocks, Round repeats) {
      if (repeats > 1) return;
      total_.Take(1, [&](Smoothed& part) {
        costs.term(i).Sift(blocks, point, smoothing, radius, part, sieve_.bent[i]);
      });
    });
  }
  total_.Finish();
  return true;
}

void CostHistory::Total::Read(Numbers point, double smoothing, Reading& reading) const {
  const Snapshot& mark = history_.marks_[mark_];
  const bool sifted = Sift(point, smoothing);
  total_.Start(mark.constant, reading);
  if (sifted) {
    total_.Take(1, [&](Smoothed& part) {
      part.value.Add(sieve_.flat.value);
      part.value.Add(Inner(sieve_.flat.gradient, offset_));
      AddScaled(part.gradient, 1, sieve_.flat.gradient);
    });
  }
  Numbers folded = mark.folded;
  for (size_t i = 0; i < history_.records_.size(); ++i) {
    const Term& term = history_.costs_->term(i);
    if (term.folded_width() > 0) {
      total_.Take(1, [&](Smoothed& part) {
        term.AccumulateFolded(folded.first(term.folded_width()), point, part);
      });
      folded = folded.subspan(term.folded_width());
      continue;
    }
    const auto take = [&](Numbers blocks, Round repeats) {
      total_.Take(static_cast<double>(repeats),
                  [&](Smoothed& part) { term.Accumulate(blocks, point, smoothing, part); });
    };
    const bool listed = sifted && term.has_flats();
    ForEachStretch(i, [&](Numbers blocks, Round repeats) {
      if (!listed || repeats > 1) take(blocks, repeats);
    });
    if (listed) InStretches(sieve_.bent[i], term.width(), gathered_, take);
  }
  total_.Finish();
}

}  // namespace arena
