#include "game/costs/term.h"

#include <algorithm>
#include <array>

namespace arena {

double Term::Size(Numbers block, const Extent& extent) const {
  const double size = Bound(block, extent, Effort::kQuick).Take().size;
  return std::isinf(size) ? Bound(block, extent, Effort::kTight).Take().size : size;
}

// Each addition waits for the one before, so four rows go side by side.
void Term::RowValues(Numbers blocks, Numbers x, std::vector<double>& values) const {
  const size_t count = blocks.size() / width() * rows_;
  values.resize((count + 3) / 4 * 4);
  const double* row = blocks.data() + 1;
  size_t taken = 0;
  size_t in_block = 0;
  const auto next_row = [&] {
    const double* current = row;
    if (++taken >= count) return current;  // The last row fills up the last four.
    row += dimension_ + 1;
    if (++in_block == rows_) {
      in_block = 0;
      ++row;
    }
    return current;
  };
  for (size_t k = 0; k < count; k += 4) {
    const std::array a = {next_row(), next_row(), next_row(), next_row()};
    std::array z = {a[0][dimension_], a[1][dimension_], a[2][dimension_], a[3][dimension_]};
    for (size_t i = 0; i < dimension_; ++i) {
      z = {z[0] + a[0][i] * x[i], z[1] + a[1][i] * x[i], z[2] + a[2][i] * x[i],
           z[3] + a[3][i] * x[i]};
    }
    std::ranges::copy(z, &values[k]);
  }
}

}  // namespace arena
