#include "client/learners/exponential_law.h"

#include <algorithm>
#include <cmath>

#include "client/learners/draw_arm.h"

namespace arena {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

ListedLaw UniformOn(std::vector<Decision> decisions, std::shared_ptr<const PointList> points) {
  const Index count = points->size();
  return {std::make_shared<const std::vector<Decision>>(std::move(decisions)), std::move(points),
          VectorXd::Constant(count, 1.0 / count)};
}

// Of each link among the pivots, or -1.
std::vector<Index> PivotPlaces(const Spanner& spanner) {
  std::vector<Index> places(spanner.space().dimension(), -1);
  for (size_t j = 0; j < spanner.size(); ++j) places[spanner.pivots()[j]] = j;
  return places;
}

class EnumeratedLaw final : public ExponentialLaw {
 public:
  explicit EnumeratedLaw(ListedLaw all) : law_(std::move(all)) {}

  void Set(const VectorXd& cost) override {
    law_.points->Products(cost, law_.chances);
    const double least = law_.chances.minCoeff();
    for (double& chance : law_.chances) chance = std::exp(least - chance);
    law_.chances /= law_.chances.sum();
  }

  Decision Draw(Rng& rng, VectorXd& y) const override { return law_.Draw(rng, y); }
  void Moments(MatrixXd& moments) override { law_.Moments(moments); }

 private:
  ListedLaw law_;
};

class PushedLaw final : public ExponentialLaw {
 public:
  explicit PushedLaw(SpannerPtr spanner)
      : spanner_(std::move(spanner)),
        routes_(*spanner_->space().As<RouteSpace>()),
        weights_(routes_.uniform()),
        cost_(routes_.dimension()),
        places_(PivotPlaces(*spanner_)) {}

  void Set(const VectorXd& cost) override {
    for (Index j = 0; j < cost.size(); ++j) cost_[spanner_->pivots()[j]] = cost[j];
    weights_.Set(cost_);
  }

  Decision Draw(Rng& rng, VectorXd& y) const override {
    Route route = weights_.Draw(rng, routes_.longest());
    y.setZero(spanner_->size());
    for (const uint32_t link : route) {
      if (places_[link] >= 0) y[places_[link]] = 1;
    }
    return route;
  }

  void Moments(MatrixXd& moments) override {
    moments.resize(spanner_->size(), spanner_->size());
    weights_.PairChances(spanner_->pivots(), std::span(moments.data(), moments.size()));
  }

 private:
  SpannerPtr spanner_;
  const RouteSpace& routes_;
  RouteWeights weights_;
  std::vector<double> cost_;
  std::vector<Index> places_;
};

}  // namespace

ListedLaw ListedLaw::On(std::vector<Decision> decisions, const Spanner& spanner) {
  MatrixXd points(spanner.size(), decisions.size());
  for (Index i = 0; i < points.cols(); ++i) {
    std::ranges::copy(spanner.Coordinates(decisions[i]), points.col(i).data());
  }
  return UniformOn(std::move(decisions), PointList::Dense(std::move(points)));
}

ListedLaw ListedLaw::OnRoutes(std::vector<Decision> routes, const Spanner& spanner) {
  const std::vector<Index> places = PivotPlaces(spanner);
  std::vector<std::vector<uint32_t>> ones(routes.size());
  for (size_t i = 0; i < routes.size(); ++i) {
    for (const uint32_t link : routes[i].view().indices) {
      if (places[link] >= 0) ones[i].push_back(places[link]);
    }
    std::ranges::sort(ones[i]);
  }
  return UniformOn(std::move(routes), PointList::OfOnes(spanner.size(), ones));
}

// What a subset lacks is linear in it too, as 1 - x_i = Σx/k - x_i.
ListedLaw ListedLaw::OnSubsets(std::vector<Decision> subsets, uint32_t n) {
  std::vector<std::vector<uint32_t>> ones(subsets.size());
  for (size_t i = 0; i < subsets.size(); ++i) {
    std::span<const uint32_t> items = subsets[i].view().indices;
    const bool by_lack = 2 * items.size() > n;
    for (uint32_t item = 0; item < n; ++item) {
      const bool has = !items.empty() && items.front() == item;
      if (has) items = items.subspan(1);
      if (has != by_lack) ones[i].push_back(item);
    }
  }
  return UniformOn(std::move(subsets), PointList::OfOnes(n, ones));
}

Decision ListedLaw::Draw(Rng& rng, VectorXd& y) const {
  const uint32_t i = DrawArm(std::span(chances.data(), chances.size()), 1, rng);
  points->Get(i, y);
  return (*decisions)[i];
}

std::unique_ptr<ExponentialLaw> ExponentialLaw::Enumerated(ListedLaw all) {
  return std::make_unique<EnumeratedLaw>(std::move(all));
}

std::unique_ptr<ExponentialLaw> ExponentialLaw::Pushed(SpannerPtr spanner) {
  return std::make_unique<PushedLaw>(std::move(spanner));
}

}  // namespace arena
