#include "server/competition/roster.h"

#include <algorithm>
#include <map>
#include <span>

#include "client/entropy.h"
#include "game/base/name_key.h"
#include "game/formats/cells.h"
#include "game/formats/sheet.h"
#include "server/core/caller.h"

namespace arena {
namespace {

using Headings = std::span<const std::string_view>;

constexpr std::string_view kTeamHeadings[] = {"team", "teams", "team name", "team_name"};
constexpr std::string_view kGroupHeadings[] = {"group", "groups", "group name", "group_name"};
constexpr std::string_view kFullNameHeadings[] = {"student", "name", "full name", "student name"};
constexpr std::string_view kFirstNameHeadings[] = {"first name", "firstname", "first_name"};
constexpr std::string_view kLastNameHeadings[] = {"last name", "lastname", "last_name", "surname"};
// A student's id is the first of these that the row has. Canvas's own id comes before a school's.
constexpr std::string_view kIdHeadings[] = {
    "id",         "canvas_user_id", "id number", "idnumber",     "student id",
    "student_id", "sis user id",    "user_id",   "sis login id", "login_id",
    "username",   "email address",  "email",     "e-mail"};

// The columns of `row` that hold one of `headings`, in the order of `headings`.
std::vector<size_t> FindHeadings(const Sheet& sheet, size_t row, Headings headings) {
  std::vector<size_t> columns;
  for (const std::string_view& heading : headings) {
    for (size_t column = 0; column < sheet.width(row); ++column) {
      if (IsOneOf(sheet.cell(row, column), {&heading, 1})) columns.push_back(column);
    }
  }
  return columns;
}

// The first row that names a team column or two known columns, and failing that one known column.
Result<size_t> FindHeaderRow(const Sheet& sheet) {
  std::optional<size_t> first_candidate;
  for (size_t row = 0; row < sheet.rows(); ++row) {
    // A title such as "Teams" stands alone above a wider header.
    if (sheet.width(row) == 1 && row + 1 < sheet.rows() && sheet.width(row + 1) > 1) continue;
    size_t known_count = 0;
    for (const Headings headings : std::initializer_list<Headings>{
             kGroupHeadings, kFullNameHeadings, kLastNameHeadings, kIdHeadings})
      known_count += FindHeadings(sheet, row, headings).size();
    if (known_count > 1 || !FindHeadings(sheet, row, kTeamHeadings).empty()) return row;
    if (known_count == 1 && !first_candidate) first_candidate = row;
  }
  if (first_candidate) return *first_candidate;
  return Invalid(
      "no column is headed 'team', 'group', 'name', 'id' or 'email'; add such a heading, and put a "
      "name with a comma in quotes");
}

class RosterReader {
 public:
  RosterReader(const Sheet& sheet, size_t header)
      : sheet_(sheet),
        header_(header),
        id_columns_(FindHeadings(sheet, header, kIdHeadings)),
        name_columns_(FindHeadings(sheet, header, kFirstNameHeadings)),
        sis_id_columns_(
            FindHeadings(sheet, header, std::array<std::string_view, 1>{"sis user id"})) {
    for (const size_t column : FindHeadings(sheet, header, kLastNameHeadings))
      name_columns_.push_back(column);
    if (const auto full_names = FindHeadings(sheet, header, kFullNameHeadings); !full_names.empty())
      name_columns_ = {full_names.front()};
  }

  Result<Roster> Read(const std::optional<std::string>& team_heading) {
    roster_.headings = GetCells(header_);
    team_column_ = ARENA_TRY(FindTeamColumn(team_heading));
    if (team_column_) roster_.team_heading = roster_.headings[*team_column_];
    for (size_t row = header_ + 1; row < sheet_.rows(); ++row) {
      if (sheet_.width(row) > sheet_.width(header_)) {
        return Invalid("row {} has more cells than the header; put a name with a comma in quotes",
                       sheet_.row_number(row));
      }
      if (IsCanvasExtra(row) || sheet_.cell(row, 0) == "```") {
        roster_.skipped_rows.push_back(std::to_string(sheet_.row_number(row)));
        continue;
      }
      Student student = {.name = GetName(row), .cells = GetCells(row)};
      student.team =
          ARENA_TRY(team_column_ ? AddToGroup(row, !team_heading) : AddAsTeam(row, student.name));
      roster_.students.push_back(std::move(student));
    }
    return std::move(roster_);
  }

 private:
  std::vector<std::string> GetCells(size_t row) const {
    std::vector<std::string> cells(sheet_.width(header_));
    for (size_t column = 0; column < cells.size(); ++column)
      cells[column] = sheet_.cell(row, column);
    return cells;
  }

  std::string GetName(size_t row) const {
    return std::string(
        Trim(Join(name_columns_, " ", [&](size_t column) { return sheet_.cell(row, column); })));
  }

  std::string_view GetId(size_t row) const {
    for (const size_t column : id_columns_) {
      if (!sheet_.cell(row, column).empty()) return sheet_.cell(row, column);
    }
    return {};
  }

  // Moodle writes "No groups" for a student who has none.
  std::string_view GetGroup(size_t row, size_t column) const {
    const std::string_view group = sheet_.cell(row, column);
    return group == "No groups" ? "" : group;
  }

  // A gradebook has rows for the points possible and the posting policy, and a test student.
  bool IsCanvasExtra(size_t row) const {
    if (sheet_.cell(header_, 0) != "Student" && sheet_.cell(header_, 0) != "LastName") return false;
    const std::string name = GetName(row);
    if (name.empty() || name == "Points Possible")
      return !id_columns_.empty() && GetId(row).empty();
    return (name == "Student, Test" || name == "Test Student") &&
           std::ranges::all_of(sis_id_columns_,
                               [&](size_t column) { return sheet_.cell(row, column).empty(); });
  }

  Result<std::optional<size_t>> FindTeamColumn(const std::optional<std::string>& heading) const {
    if (heading == "none") return std::nullopt;
    if (heading) {
      const auto found = std::ranges::find(roster_.headings, GetNameKey(*heading), GetNameKey);
      if (found != roster_.headings.end()) return found - roster_.headings.begin();
      return Invalid("team_column: there is no column {}; the choices are none, {}",
                     Quote(*heading), Printable(Join(roster_.headings, ", "), 300));
    }
    // An export has the column even if the course has no groups.
    const auto is_empty = [&](size_t column) {
      size_t row = header_ + 1;
      while (row < sheet_.rows() && GetGroup(row, column).empty()) ++row;
      return row == sheet_.rows();
    };
    std::vector<size_t> columns = FindHeadings(sheet_, header_, kTeamHeadings);
    std::erase_if(columns, is_empty);
    if (!columns.empty()) return std::ranges::min(columns);
    columns = FindHeadings(sheet_, header_, kGroupHeadings);
    std::erase_if(columns, is_empty);
    for (size_t column = 0; columns.empty() && column < roster_.headings.size(); ++column) {
      const std::string& name = roster_.headings[column];
      const std::string key = GetNameKey(name);
      const bool is_canvas_assignment = name.ends_with(')');  // As in "Group project (4411)".
      if ((key.find("team") == key.npos && key.find("group") == key.npos) || is_canvas_assignment ||
          is_empty(column))
        continue;
      return Invalid(
          "the column {} could form the teams; add team_column = \"{}\" beside `roster`, or "
          "team_column = \"none\" to make each student a team",
          Quote(name), name);
    }
    if (columns.size() <= 1) return columns.empty() ? std::nullopt : std::optional(columns[0]);
    return Invalid(
        "the columns {} and {} could each form the teams; add team_column = \"{}\" or "
        "team_column = \"{}\" beside `roster`",
        Quote(roster_.headings[columns[0]]), Quote(roster_.headings[columns[1]]),
        roster_.headings[columns[0]], roster_.headings[columns[1]]);
  }

  // Returns the team's name in its first spelling.
  Result<std::string> AddToGroup(size_t row, bool is_column_inferred) {
    const std::string_view group = GetGroup(row, *team_column_);
    if (group.empty()) return "";
    const std::string place = sheet_.Place(row, *team_column_);
    ARENA_TRY(CheckEntrantName(group).In(place));
    // Moodle joins the groups of a student who has several.
    if (is_column_inferred && roster_.team_heading == "Groups" && group.find(", ") != group.npos) {
      return Invalid(
          "{}: {} could be several groups; leave the student in one, or add team_column = "
          "\"Groups\" "
          "if it is one name, or team_column = \"none\" to make each student a team",
          place, Quote(group));
    }
    const auto [team, is_new] = teams_by_key_.try_emplace(GetNameKey(group), group);
    if (is_new) roster_.teams.push_back({team->second, team->second});
    return team->second;
  }

  // The id and not the name is the identity, since names change and two students may share one.
  Result<std::string> AddAsTeam(size_t row, const std::string& name) {
    std::string id(GetId(row).empty() ? name : GetId(row));
    const std::string place = fmt::format("row {}", sheet_.row_number(row));
    ARENA_TRY(CheckEntrantName(id).In(place));
    if (!teams_by_key_.try_emplace(GetNameKey(id), id).second) {
      return Invalid(
          "{}: an earlier row has {} too; delete one, or give each student an id in a column "
          "headed 'id'",
          place, Quote(id));
    }
    std::string shown_name = name.empty() ? id : Printable(name, kMaxNameBytes - 16);
    if (const size_t count = ++name_counts_[GetNameKey(shown_name)]; count > 1)
      shown_name += fmt::format(" ({})", count);
    roster_.teams.push_back({id, std::move(shown_name)});
    return id;
  }

  const Sheet& sheet_;
  const size_t header_;
  const std::vector<size_t> id_columns_;
  std::vector<size_t> name_columns_;
  const std::vector<size_t> sis_id_columns_;
  std::optional<size_t> team_column_;
  std::map<std::string, std::string> teams_by_key_;
  std::map<std::string, size_t> name_counts_;
  Roster roster_;
};

}  // namespace

Status CheckEntrantName(std::string_view team) {
  if (team == "admin")
    return Invalid("'admin' names the host's own invite; call the team something else");
  return CheckTeamName(team);
}

Result<Roster> Roster::Parse(std::string_view bytes,
                             const std::optional<std::string>& team_column) {
  const Sheet sheet = ARENA_TRY(Sheet::Parse(ARENA_TRY(FileText::Decode(bytes))));
  return RosterReader(sheet, ARENA_TRY(FindHeaderRow(sheet))).Read(team_column);
}

// The names let a host see that the right column was read.
std::string Roster::Describe() const {
  std::string text = fmt::format("{} teams", teams.size());
  if (teams.empty() && students.empty()) return text;
  if (!teams.empty())
    text += fmt::format(", from {} to {}", Quote(teams.front().shown_name),
                        Quote(teams.back().shown_name));
  text += fmt::format("; {} students, {}", students.size(),
                      team_heading.empty() ? "each a team" : "grouped by " + Quote(team_heading));
  if (!skipped_rows.empty())
    text += "; rows that are no student: " + Printable(Join(skipped_rows, ", "), 100);
  std::vector<std::string> unassigned;
  for (const Student& student : students) {
    if (student.team.empty())
      unassigned.push_back(Quote(student.name.empty() ? Join(student.cells, " ") : student.name));
  }
  if (unassigned.empty()) return text;
  return fmt::format("{}\nwithout a team, and so without an invite: {}", text,
                     Join(unassigned, ", "));
}

std::string InviteFileName(const std::string& team) {
  std::string plain;
  for (const unsigned char c : team.substr(0, 40)) {
    if (std::isalnum(c) != 0) {
      plain += static_cast<char>(std::tolower(c));
    } else if (!plain.empty() && plain.back() != '-') {
      plain += '-';
    }
  }
  if (!plain.empty() && plain.back() != '-') plain += '-';
  return plain + DigestHex(team).substr(0, 8) + ".invite";
}

}  // namespace arena
