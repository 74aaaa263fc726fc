#pragma once

#include <exception>
#include <type_traits>

#include "game/base/result.h"

namespace arena {

// Calls `function`, which returns void or a Status. An exception becomes a kUnavailable error.
template <class Function>
Status CatchExceptions(Function&& function) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Function>>) {
      function();
      return {};
    } else {
      return function();
    }
  } catch (const std::exception& exception) {
    return Unavailable("the server failed: {}", exception.what());
  }
}

}  // namespace arena
