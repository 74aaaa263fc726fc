// The one conversion between game/'s types and game.proto. Writers overwrite `out`. Readers check
// only what conversion needs: whether a move is legal is for the referee to say.
#pragma once

#include <vector>

#include "arena/v1/game.pb.h"
#include "game/game.h"
#include "game/moves.h"
#include "proto/messages.h"

namespace arena::wire {

// Most of a message's arrays are empty, and those are spared the calls.
template <class T>
void Copy(const std::vector<T>& from, google::protobuf::RepeatedField<T>* to) {
  if (from.empty()) return to->Clear();
  to->Assign(from.data(), from.data() + from.size());
}

template <class T>
void Copy(const google::protobuf::RepeatedField<T>& from, std::vector<T>& to) {
  if (from.empty()) return to.clear();
  const T* const first = from.data();
  to.assign(first, first + from.size());
}

// A file's name is written without its folders, which are the sender's own business.
void Write(const Spec& spec, v1::Spec& out);
Result<Spec> Read(const v1::Spec& spec);

// Settings hold neither the seed nor the labels.
void Write(const GameRequest& request, v1::Settings& out);
Result<GameRequest> Read(const v1::Settings& settings);

// The fields that describe the space's shape, for clients that cannot build it from its spec.
void AddGeometry(const Game& game, v1::Game& out);
void Write(const Game& game, v1::Game& out);
Result<Game> Read(const v1::Game& game);

void Write(Round round, const Decisions& decisions, v1::Decisions& out);
Round Read(const v1::Decisions& message, Decisions& decisions);

void Write(Round round, const Costs& costs, v1::Costs& out);
Round Read(const v1::Costs& message, Costs& costs);

void Write(const Forfeit& forfeit, v1::Forfeit& out);
Result<Forfeit> Read(const v1::Forfeit& forfeit);

void Write(const Report& report, v1::Result& out);
Result<Report> Read(const v1::Result& result);

}  // namespace arena::wire
