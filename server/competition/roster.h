// The students of a course and their teams, from a spreadsheet or from Canvas's or Moodle's export.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "game/base/result.h"

namespace arena {

struct Student {
  std::string name;                // Empty if the roster has no names.
  std::string team;                // Empty if the student has none.
  std::vector<std::string> cells;  // The student's row, one for each heading.
};

struct RosterTeam {
  std::string name;        // Its identity: the team column's value, or else the student's id.
  std::string shown_name;  // On the boards.
};

struct Roster {
  // `team_column` is the heading of the column that forms teams, or "none" to make each student a
  // team. By default it is a column such as `team` or `Groups`, if there is one.
  static Result<Roster> Parse(std::string_view bytes,
                              const std::optional<std::string>& team_column);

  // What was read, in a line or two.
  std::string Describe() const;

  std::vector<std::string> headings;
  std::vector<Student> students;
  std::vector<RosterTeam> teams;          // Once each, in the order of their first rows.
  std::string team_heading;               // Empty if each student is a team.
  std::vector<std::string> skipped_rows;  // Such as Canvas's "Points Possible".
};

// A file name for a team's invite that is safe anywhere, and its own.
std::string InviteFileName(const std::string& team);

// A team may not share the host's name, or revoking either would lock out both.
Status CheckEntrantName(std::string_view team);

}  // namespace arena
