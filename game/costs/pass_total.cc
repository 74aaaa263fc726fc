#include "game/costs/pass_total.h"

#include <utility>

#include "game/moves.h"

namespace arena {

void PassTotal::Start(double constant, Reading& reading) {
  const size_t d = gradient_.size();
  reading_ = &reading;
  reading.drift.assign(d, 0);
  part_.folded_hessian.assign(d * d, 0);
  value_ = {};
  value_.Add(constant);
  lift_ = shortfall_ = 0;
}

void PassTotal::Enter() {
  const double times = part_.repeats;
  value_.Add(times * std::exchange(part_.value, {}).value());
  lift_ += times * std::exchange(part_.lift, 0);
  shortfall_ += times * std::exchange(part_.shortfall, 0);
  for (size_t i = 0; i < gradient_.size(); ++i) {
    gradient_[i].Add(times * std::exchange(part_.gradient[i], 0));
    reading_->drift[i] += times * std::exchange(part_.drift[i], 0);
  }
}

void PassTotal::Finish() {
  const size_t d = gradient_.size();
  reading_->value = value_.value();
  reading_->smoothed = reading_->value + lift_;
  reading_->minorant = reading_->value - shortfall_;
  reading_->gradient.resize(d);
  part_.hessian.Finish();
  for (size_t i = 0; i < d; ++i) {
    reading_->gradient[i] = std::exchange(gradient_[i], {}).value();
    AddScaled(LaneOf(part_.folded_hessian, i, d), 1, part_.hessian.Row(i));
  }
  part_.hessian.Clear();
  reading_->hessian.swap(part_.folded_hessian);
}

}  // namespace arena
