#pragma once

#include <cstdint>

namespace arena {

// What one sealed bot may use, in one match.
struct Confinement {
  uint64_t memory_mib = 512;  // Its files in /tmp count, and it gets no swap.
  uint64_t processes = 64;    // Threads count.
  uint64_t cpu_percent = 100;
  uint64_t output_mib = 16;  // Standard output and error together.
};

}  // namespace arena
