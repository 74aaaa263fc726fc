#include "server/store/bot_logs.h"

#include <soci/soci.h>

#include "server/store/base64.h"

namespace arena {

void InsertBotLog(soci::session& sql, const std::string& match, const BotLog& log) {
  const std::string seat(Name(log.seat));
  const std::string output = ToBase64(log.output);
  sql << "INSERT INTO bot_logs (match_id, seat, image, ending, output) "
         "VALUES (:match_id, :seat, :image, :ending, :output)",
      soci::use(match), soci::use(seat), soci::use(log.image), soci::use(log.ending),
      soci::use(output);
}

Result<std::vector<BotLog>> BotLogsOf(Database& database, const std::string& match) {
  std::vector<BotLog> logs;
  ARENA_TRY(database.Transact([&](soci::session& sql) -> Status {
    for (const Seat seat : {Seat::kLearner, Seat::kAdversary}) {
      const std::string name(Name(seat));
      BotLog log = {.seat = seat};
      sql << "SELECT image, ending, output FROM bot_logs WHERE match_id = :id AND seat = :seat",
          soci::use(match), soci::use(name), soci::into(log.image), soci::into(log.ending),
          soci::into(log.output);
      if (!sql.got_data()) continue;
      log.output = ARENA_TRY(FromBase64(log.output));
      logs.push_back(std::move(log));
    }
    return {};
  }));
  return logs;
}

}  // namespace arena
