#pragma once

#include <memory>
#include <string>

#include "game/bots.h"
#include "proto/messages.h"

namespace arena {

// One connection to a remote bot. Every method is thread-safe, returns at once, calls nothing back,
// and does nothing once the line is closed.
template <class Side>
class Line {
 public:
  virtual ~Line() = default;

  virtual void SendWaiting(const std::string& room) = 0;
  virtual void SendStart(const Game& game, const std::string& file_summary) = 0;
  virtual void SendResumed(Round next_round) = 0;
  virtual void SendNews(const typename Side::News& news) = 0;
  virtual void SendForfeit(const Forfeit& forfeit) = 0;
  // Lets one more message in, once no more than `backlog` of those above are unsent.
  virtual void ReadNext(size_t backlog) = 0;

  // Each of these closes the line.
  virtual void Conclude(const Report& report) = 0;
  virtual void Refuse(const Error& reason) = 0;
};

template <class Side>
using LinePtr = std::shared_ptr<Line<Side>>;

}  // namespace arena
