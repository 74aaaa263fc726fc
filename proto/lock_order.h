#pragma once

#include <absl/synchronization/mutex.h>

namespace arena::wire {

// Debian builds Abseil with its deadlock detector on, which makes each of gRPC's locks take a
// global one too. This sets what Abseil's release builds have anyway, for the whole process.
inline void SkipLockOrderChecks() {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
}

}  // namespace arena::wire
