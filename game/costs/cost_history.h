#pragma once

#include <vector>

#include "game/costs/convex_costs.h"
#include "game/costs/pass_total.h"
#include "game/solver/objective.h"

namespace arena {

// One lane's convex costs, kept so that their sum up to any mark can be read at any point.
class CostHistory {
 public:
  // The sum of the costs up to one mark. It borrows the history, which must not change meanwhile.
  // It remembers its last passes to shorten the next, so it is for one thread.
  class Total final : public Objective {
   public:
    explicit Total(const CostHistory& history)
        : history_(history), total_(history.costs_->body().dimension()) {}

    // It starts at the first.
    void MoveTo(size_t mark) {
      mark_ = mark;
      sieve_.smoothing = 0;
    }

    Round rounds() const { return history_.marks_[mark_].rounds; }
    void Read(Numbers point, double smoothing, Reading& reading) const override;
    double rounding() const override { return history_.marks_[mark_].rounding; }

   private:
    // Near its end a search moves little, and most blocks that have flats stay on one of them.
    // Within `radius` of `anchor`, and at this smoothing or less, those add up to one affine
    // function.
    struct Sieve {
      Point anchor;
      double radius = 0;
      double smoothing = 0;                          // 0 until the first sifting.
      Reading flat;                                  // At the anchor.
      std::vector<std::vector<const double*>> bent;  // The other blocks, for each term.
    };

    // Calls visit(blocks, repeats) for each stretch of a term, up to the mark.
    void ForEachStretch(size_t term, const auto& visit) const;
    // Makes the sieve hold here. False if it is not worth having.
    bool Sift(Numbers point, double smoothing) const;

    const CostHistory& history_;
    size_t mark_ = 0;
    mutable Sieve sieve_;
    mutable PassTotal total_;
    mutable Point offset_;  // From the anchor.
    mutable std::vector<double> gathered_;
  };

  // Bounds the memory of one history.
  static double Bytes(const ConvexCosts& costs, Round rounds, size_t marks);

  // `costs` must outlive the history.
  explicit CostHistory(const ConvexCosts& costs);

  // Takes a legal cost.
  void Add(Numbers cost);
  void Mark();

 private:
  // Consecutive rounds of one term: a few blocks end to end, or one block that was repeated.
  struct Stretch {
    std::vector<double> blocks;
    Round repeats = 1;
  };
  // A term uses only the last of these or all the rest, as its folded_width() decides.
  struct Record {
    std::vector<Sum> folded;
    std::vector<double> unfolded;  // Blocks that wait to be folded together.
    size_t fold_at = 0;            // That many numbers.
    std::vector<Stretch> stretches;
  };
  struct Snapshot {
    Round rounds = 0;
    double constant = 0;
    double rounding = 0;
    std::vector<double> folded;  // Of all terms, end to end.
  };

  void Fold(size_t term);
  static void Keep(Numbers block, std::vector<Stretch>& stretches);

  const ConvexCosts* costs_;
  std::vector<Record> records_;
  bool has_flats_ = false;  // Of any term.
  Round rounds_ = 0;
  Sum constant_;
  double rounding_ = 0;
  std::vector<Snapshot> marks_;
};

}  // namespace arena
