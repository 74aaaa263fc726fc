"""Rosters as Canvas and Moodle export them."""

import csv
import unicodedata

import pytest
from competition import GAME, Contest
from harness import arena, refusal

RULES = GAME + '[[phases]]\nkind = "practice"\n'
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (17)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Learner, A",041,0700,a@school.example,One,
"Learner, B",042,0701,b@school.example,One,
"Learner, B",043,0702,c@school.example,Two,
"Student, Test",099,,0a1b2c,One,
"""
GROUPS = """name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Learner, A",41,0700,a,One,Red,7,
"Learner, B",42,0701,b,One,Red,7,
"Learner, C",43,0702,c,Two,,,
"""
PARTICIPANTS = """\ufeff"First name","Last name","ID number","Email address",Groups
A,Learner,0700,a@school.example,{}
B,Learner,,b@school.example,{}
"""


def write_files(directory, roster, setting=""):
    (directory / "roster.csv").write_text(roster, "utf-8")
    (directory / "c.toml").write_text(setting + RULES)
    return f"competition check {directory}/c.toml"


@pytest.mark.parametrize(
    ("roster", "setting", "expected"),
    [
        (GRADEBOOK, "", "3 students, each a team; rows that are no student: 2, 3, 7"),
        (GROUPS, "", "1 teams, from 'Red' to 'Red'; 3 students, grouped by 'group_name'"),
        (GROUPS, "", "without a team, and so without an invite: 'Learner, C'"),
        (GROUPS, 'team_column = "none"', "3 teams"),
        (GROUPS, 'team_column = "sections"', "2 teams, from 'One' to 'Two'"),
        (PARTICIPANTS.format("Red", "No groups"), "", "without an invite: 'B Learner'"),
        (PARTICIPANTS.format("", ""), "", "2 teams, from 'A Learner' to 'B Learner'"),
        ("Name,Email,Work\nA,a@x,solo\nB,b@x,team\nC,c@x,solo\n", "", "3 students"),
        ("team\nTeam 1\nTeam 2\nTeam 3\n", "", "3 teams, from 'Team 1' to 'Team 3'"),
        ("name,team\nA,\nB,\n", "", "2 teams"),
        (f"team\nCafé\n{unicodedata.normalize('NFD', 'Café')}\n", "", "1 teams"),
    ],
)
def test_a_roster_gives_its_students_and_teams(tmp_path, roster, setting, expected):
    assert expected in arena(write_files(tmp_path, roster, setting))


@pytest.mark.parametrize(
    ("roster", "expected"),
    [
        (PARTICIPANTS.format('"Red, Blue"', "Red"), 'add team_column = "Groups"'),
        ("name\nA Learner\na learner\n", "give each student an id"),
        ("Name,Email,Team Number\nA,a@x,1\nB,b@x,1\n", 'add team_column = "Team Number"'),
        ("id,group,group name\n1,7,Red\n", 'team_column = "group name"'),
    ],
)
def test_an_ambiguous_roster_is_a_question(tmp_path, roster, expected):
    assert expected in refusal(write_files(tmp_path, roster))


def test_students_who_share_a_name_enter_under_their_ids(tmp_path):
    with Contest(tmp_path, RULES, teams=()) as contest:
        (tmp_path / "roster.csv").write_text(GRADEBOOK)
        contest.restart()
        with (tmp_path / "arena-data/invites/index.csv").open() as index:
            assert [row["team"] for row in csv.DictReader(index)] == ["041", "042", "043"]
        for team in ("042", "043"):
            contest.enter(team, "--learner exp3")
        names = {team: row["name"] for team, row in contest.standings().items()}
        assert names == {"042": "Learner, B", "043": "Learner, B (2)"}
