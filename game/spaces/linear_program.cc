#include "game/spaces/linear_program.h"

#include <ClpSimplex.hpp>

namespace arena {

// CLP is given the dual, min b·λ with Aᵀλ = -c and λ ≥ 0. Its basis is only d × d, however many
// rows there are, and it has no free variables.
std::optional<Point> SolveLinearProgram(std::span<const Halfspace> rows,
                                        std::span<const double> cost) {
  const int m = static_cast<int>(rows.size());
  const int d = static_cast<int>(cost.size());
  std::vector<CoinBigIndex> starts = {0};
  std::vector<int> indices;
  std::vector<double> values;
  std::vector<double> offsets;
  for (const Halfspace& row : rows) {
    for (int i = 0; i < d; ++i) {
      if (row.normal[i] == 0) continue;
      indices.push_back(i);
      values.push_back(-row.normal[i]);
    }
    starts.push_back(static_cast<CoinBigIndex>(values.size()));
    offsets.push_back(row.offset);
  }

  ClpSimplex solver;
  solver.setLogLevel(0);
  solver.loadProblem(m, d, starts.data(), indices.data(), values.data(), nullptr, nullptr,
                     offsets.data(), cost.data(), cost.data());
  solver.scaling(0);  // The normals have length 1, so the tolerances are distances.
  solver.setPrimalTolerance(1e-9);
  solver.setDualTolerance(1e-9);
  solver.setMaximumIterations(100 * (m + d));
  solver.dual();  // initialSolve() would install a signal handler.
  if (!solver.isProvenOptimal()) return std::nullopt;

  Point point(d);
  for (int i = 0; i < d; ++i) point[i] = -solver.dualRowSolution()[i];
  return point;
}

}  // namespace arena
