#include "server/store/report_text.h"

#include "proto/game_wire.h"
#include "server/store/base64.h"

namespace arena {

std::string ReportToText(const Report& report) {
  v1::Result result;
  wire::Write(report, result);
  return ToBase64(result.SerializeAsString());
}

Result<Report> ReportFromText(const std::string& text) {
  v1::Result result;
  if (result.ParseFromString(ARENA_TRY(FromBase64(text)))) return wire::Read(result);
  return Unavailable("the stored result is damaged");
}

}  // namespace arena
