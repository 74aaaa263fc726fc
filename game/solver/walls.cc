#include "game/solver/walls.h"

#include <algorithm>
#include <cmath>

namespace arena {
namespace {

constexpr double kLeastSlack = 0.02;  // That one step leaves, as a share.
constexpr double kLeastPrice = 0.1;
constexpr double kMostStress = 100;  // And its inverse is the least.

}  // namespace

Walls::Walls(const ConvexBody& body)
    : body_(body),
      slacks_(body.walls()),
      prices_(slacks_),
      rates_(slacks_),
      tried_(slacks_),
      stresses_(slacks_),
      end_(body.dimension()) {}

void Walls::Start(Numbers point, double weight) {
  body_.Slacks(point, slacks_);
  for (size_t i = 0; i < slacks_.size(); ++i) prices_[i] = weight / slacks_[i];
}

Numbers Walls::Stresses(double weight) {
  for (size_t i = 0; i < slacks_.size(); ++i) stresses_[i] = prices_[i] * slacks_[i] / weight;
  return stresses_;
}

// Along the step a slack is s + rate·t + bend·t², which its values at t = ±1 determine.
double Walls::Room(Numbers point, Numbers step) {
  for (size_t i = 0; i < end_.size(); ++i) end_[i] = point[i] + step[i];
  body_.Slacks(end_, tried_);
  for (size_t i = 0; i < end_.size(); ++i) end_[i] = point[i] - step[i];
  body_.Slacks(end_, rates_);
  double room = 1;
  for (size_t i = 0; i < slacks_.size(); ++i) {
    const double rate = rates_[i] = (tried_[i] - rates_[i]) / 2;
    if (tried_[i] >= kLeastSlack * slacks_[i]) continue;
    const double bend = std::min(tried_[i] - slacks_[i] - rate, 0.0);
    const double spare = (1 - kLeastSlack) * slacks_[i];
    room = std::min(room, 2 * spare / (std::sqrt(rate * rate - 4 * bend * spare) - rate));
  }
  return room;
}

double Walls::Try(Numbers point) {
  body_.Slacks(point, tried_);
  return -SumOfLogs(tried_);
}

void Walls::Move(double weight) {
  for (size_t i = 0; i < slacks_.size(); ++i) {
    const double price =
        std::max((weight - prices_[i] * rates_[i]) / slacks_[i], kLeastPrice * prices_[i]);
    const double central = weight / tried_[i];
    prices_[i] = std::clamp(price, central / kMostStress, central * kMostStress);
  }
  slacks_.swap(tried_);
}

}  // namespace arena
