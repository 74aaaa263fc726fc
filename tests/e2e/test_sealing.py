"""Entering images in a sealed phase, as far as that needs no engine."""

import pytest
from competition import GAME, Contest, moment
from harness import refusal
from mock_engine import FOREIGN_ARCHITECTURE, write_image_archive

SEALED = GAME + '[[phases]]\nkind = "ranked"\nentries = 1\nsealed = true\n'


def test_an_image_is_frozen_logged_and_counted_against_the_quota(tmp_path):
    digest = write_image_archive(tmp_path / "bot.tar")
    seal = f"competition seal red --as learner --tar {tmp_path}/bot.tar"
    with Contest(tmp_path, SEALED) as contest:
        assert "admin token" in refusal(f"{seal} --invite {contest.invite('red')}")
        assert "no team 'green'" in refusal(f"{seal.replace('red', 'green', 1)} {contest.admin}")
        assert "no phase 'later'" in refusal(f"{seal} --phase later {contest.admin}")
        assert digest in contest.host(*seal.split()[1:])
        contest.restart()
        assert "used all 1" in refusal(f"{seal} {contest.admin}")
        (entry,) = contest.entries()
        assert (entry["image"], entry["bot"], entry["state"]) == (digest, "bot", "qualifying")
        assert digest in contest.host("log")
    (tmp_path / "competition.toml").write_text(SEALED + "memory_mib = 64\n")
    with pytest.raises(AssertionError, match="cannot change"):
        contest.restart()


def test_an_image_for_another_architecture_is_refused_at_once(tmp_path):
    write_image_archive(tmp_path / "bot.tar", architecture=FOREIGN_ARCHITECTURE)
    with Contest(tmp_path, SEALED) as contest:
        seal = f"competition seal red --as learner --tar {tmp_path}/bot.tar {contest.admin}"
        message = refusal(seal)
        assert f"architecture is '{FOREIGN_ARCHITECTURE}'" in message
        assert "--platform" in message
        assert contest.entries() == []


def test_sealed_and_remote_entries_never_share_a_phase(tmp_path):
    write_image_archive(tmp_path / "bot.tar")
    with Contest(tmp_path, GAME + '[[phases]]\nkind = "practice"\n') as contest:
        seal = f"competition seal red --as learner --tar {tmp_path}/bot.tar {contest.admin}"
        assert "sealed = true" in refusal(seal)
        contest.restart(SEALED)
        play = f"play --invite {contest.invite('red')} --ranked --learner exp3"
        assert "takes no remote bot" in refusal(play)


@pytest.mark.parametrize(
    ("phase", "words"),
    [
        ("memory_mib = 64", "only a phase with `sealed = true`"),
        ("sealed = true\nprocesses = 0", "from 8 to"),
        (f'sealed = "yes"\ncloses = {moment(60)}', "sealed"),
    ],
    ids=["unsealed", "range", "type"],
)
def test_a_wrong_limit_gets_its_line(tmp_path, phase, words):
    (tmp_path / "roster.csv").write_text("team\nred\n")
    (tmp_path / "c.toml").write_text(f'{GAME}[[phases]]\nkind = "ranked"\n{phase}\n')
    message = refusal(f"competition check {tmp_path}/c.toml")
    assert words in message
    assert "line 1" in message
