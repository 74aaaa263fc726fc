arena_library(arena_adversaries
  SOURCES
    adversaries.cc
    arm_coins.cc
    bernoulli.cc
    best_response.cc
    biased_coin.cc
    bowl.cc
    coin_flips.cc
    congestion.cc
    constant.cc
    cost_levels.cc
    drifting.cc
    drifting_quadratic.cc
    fixed_bowl.cc
    fleeing.cc
    ftl_killer.cc
    market.cc
    punish_first.cc
    punish_last.cc
    random_convex.cc
    stochastically_constrained.cc
    switching.cc
    table.cc
    threshold.cc
    traffic_gods.cc
  PUBLIC arena_bots
  PRIVATE arena_learners)
