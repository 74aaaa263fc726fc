// What sealed bots wrote, and how they ended.
#pragma once

#include <string>
#include <vector>

#include "proto/bot_log.h"
#include "server/store/database.h"

namespace arena {

void InsertBotLog(soci::session& sql, const std::string& match, const BotLog& log);

// The learner's first. None, unless the match was sealed.
Result<std::vector<BotLog>> BotLogsOf(Database& database, const std::string& match);

}  // namespace arena
