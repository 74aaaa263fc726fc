arena_library(arena_papers
  SOURCES claim.cc dani_hayes.cc flaxman_kalai_mcmahan.cc reproduce.cc
  PUBLIC arena_experiment)
