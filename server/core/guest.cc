#include "server/core/guest.h"

#include <algorithm>
#include <utility>

#include "server/core/match.h"

namespace arena {

template <class Side>
bool Guest<Side>::Attach(LinePtr<Side> line, std::optional<Round> heard) {
  std::unique_lock lock(mutex_);
  if (!line_) return false;
  if (const Status replayed = Replay(*line, heard); !replayed.ok()) {
    line->Refuse(replayed.error());
    return true;
  }
  line_->Refuse(Unavailable("another stream has taken this seat over"));
  line_ = std::move(line);
  silent_ = false;
  ReadOn();
  const std::shared_ptr<Match> match = match_;
  lock.unlock();
  if (match) match->CheckPresence<Side>(this->shared_from_this());
  return true;
}

template <class Side>
Status Guest<Side>::Replay(Line<Side>& line, std::optional<Round> heard) {
  if (heard.value_or(0) < forgotten_) {
    return Invalid("the seat has missed more than a window of news, back to round {}", forgotten_);
  }
  if (!match_ && !room_.empty()) line.SendWaiting(room_);
  if (match_ && !heard) line.SendStart(match_->game(), match_->GetFileSummary());
  if (match_ && heard) line.SendResumed(next_round_);
  for (const auto& news : recent_) {
    if (RoundOf(news) > heard.value_or(0)) line.SendNews(news);
  }
  if (forfeit_) line.SendForfeit(*forfeit_);
  return {};
}

// A client that keeps to the window never has more than the backlog unread.
template <class Side>
void Guest<Side>::ReadOn() {
  if (line_ && match_ && !awaiting_acknowledgement_) line_->ReadNext(window_ + 2);
}

template <class Side>
void Guest<Side>::Wait(std::string room) {
  const std::lock_guard lock(mutex_);
  room_ = std::move(room);
  if (line_) line_->SendWaiting(room_);
}

template <class Side>
std::string Guest<Side>::room() {
  const std::lock_guard lock(mutex_);
  return room_;
}

template <class Side>
std::shared_ptr<Match> Guest<Side>::Route(const Line<Side>& from, std::span<const Round> rounds) {
  const std::lock_guard lock(mutex_);
  if (&from != line_.get() || !match_) return nullptr;
  awaiting_acknowledgement_ = true;
  for (const Round round : rounds) {
    if (round == next_round_) ++next_round_;
  }
  return match_;
}

template <class Side>
void Guest<Side>::Offer(const Line<Side>& from, Round round, typename Side::Move move) {
  if (const std::shared_ptr<Match> match = Route(from, {&round, 1})) {
    match->Offer<Side>(this->shared_from_this(), round, std::move(move));
  }
}

template <class Side>
void Guest<Side>::Offer(const Line<Side>& from, Batch<Side> batch) {
  std::vector<Round> rounds(batch.size());
  std::ranges::transform(batch, rounds.begin(), [](const auto& entry) { return entry.first; });
  if (const std::shared_ptr<Match> match = Route(from, rounds)) {
    match->Offer<Side>(this->shared_from_this(), std::move(batch));
  }
}

template <class Side>
void Guest<Side>::Fail(const Line<Side>& from, Fault fault) {
  if (const std::shared_ptr<Match> match = Route(from)) {
    match->Fail<Side>(this->shared_from_this(), std::move(fault));
  }
}

template <class Side>
void Guest<Side>::Decline(const Line<Side>& from, std::string_view reason) {
  if (const std::shared_ptr<Match> match = Route(from)) {
    match->Decline<Side>(this->shared_from_this(), reason);
  }
}

template <class Side>
void Guest<Side>::Lose(const Line<Side>& from) {
  std::unique_lock lock(mutex_);
  if (&from != line_.get()) return;
  silent_ = true;
  const std::shared_ptr<Match> match = match_;
  lock.unlock();
  if (match) ReportAbsence(*match);
}

template <class Side>
std::shared_ptr<Match> Guest<Side>::CurrentMatch() {
  const std::lock_guard lock(mutex_);
  return match_;
}

template <class Side>
void Guest<Side>::Abandon(Fault fault) {
  if (const std::shared_ptr<Match> match = CurrentMatch()) {
    match->Fail<Side>(this->shared_from_this(), std::move(fault));
  }
}

template <class Side>
void Guest<Side>::Interrupt(std::string reason) {
  if (const std::shared_ptr<Match> match = CurrentMatch()) match->Interrupt(std::move(reason));
}

template <class Side>
void Guest<Side>::ReportAbsence(Match& match) {
  if (resumable()) return match.CheckPresence<Side>(this->shared_from_this());
  match.Fail<Side>(
      this->shared_from_this(),
      {Breach::kLeft,
       "its stream closed or broke, or a message did not parse, before its move came"});
}

template <class Side>
void Guest<Side>::Begin(const std::shared_ptr<Match>& match) {
  std::unique_lock lock(mutex_);
  match_ = match;
  window_ = match->game().window();
  line_->SendStart(match->game(), match->GetFileSummary());
  ReadOn();
  if (!silent_) return;
  lock.unlock();
  ReportAbsence(*match);
}

template <class Side>
void Guest<Side>::Hear(const typename Side::News& news) {
  const std::lock_guard lock(mutex_);
  if (line_) line_->SendNews(news);
  if (!resumable()) return;
  recent_.push_back(news);
  while (RoundOf(recent_.front()) + window_ <= RoundOf(news)) {
    forgotten_ = RoundOf(recent_.front());
    recent_.pop_front();
  }
}

template <class Side>
void Guest<Side>::Acknowledge() {
  const std::lock_guard lock(mutex_);
  awaiting_acknowledgement_ = false;
  ReadOn();
}

template <class Side>
bool Guest<Side>::present() {
  const std::lock_guard lock(mutex_);
  return !silent_;
}

template <class Side>
void Guest<Side>::Expel(const Forfeit& forfeit) {
  const std::lock_guard lock(mutex_);
  forfeit_ = forfeit;
  if (line_) line_->SendForfeit(forfeit);
}

template <class Side>
LinePtr<Side> Guest<Side>::Dismiss() {
  const std::lock_guard lock(mutex_);
  match_.reset();
  recent_.clear();
  return std::exchange(line_, nullptr);
}

template <class Side>
bool Guest<Side>::DismissIfAbsent() {
  const std::lock_guard lock(mutex_);
  if (!silent_ || !line_) return false;
  std::exchange(line_, nullptr)->Refuse(Invalid("the stream ended before the match began"));
  return true;
}

template <class Side>
void Guest<Side>::Conclude(const Report& report) {
  if (const LinePtr<Side> line = Dismiss()) line->Conclude(report);
}

template <class Side>
void Guest<Side>::Refuse(const Error& reason) {
  if (const LinePtr<Side> line = Dismiss()) line->Refuse(reason);
}

template class Guest<LearnerSide>;
template class Guest<AdversarySide>;

}  // namespace arena
