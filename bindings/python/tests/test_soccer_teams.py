"""Teams that are written in Python, added referees in matches, and learning from the logs of matches."""

import gzip
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from fuss_sim import soccer
from fuss_sim.soccer import COMMANDS, PLAY_MODES, Worlds, read_demonstrations
from soccer_support import column, free_port

ROOT = Path(__file__).parents[3]


def play(sandbox, folder, *options):
    sandbox.json("soccer", "match", f"--run-dir={folder}", "server::half_time=15", *options)
    return [next(sandbox.path.glob(f"{folder}/*.{it}")) for it in ("rcg", "rcl")]


def test_a_new_python_team_passes_its_test_and_plays(sandbox):
    sandbox.succeeds(sandbox.fuss("new", "rookies", "--python", "--soccer-player"))
    sandbox.succeeds(sandbox.start(sys.executable, "-m", "unittest", "discover", "rookies"))
    team = f"{sys.executable} rookies/team.py {{host}} {{port}} {{name}}"
    options = ["--left", team, "--need-players=11", "--seed=1", "server::kick_off_wait=5"]
    assert play(sandbox, "run", *options)[1].read_text().count("(dash 50 0)") > 100


def test_raw_commands_arrive_and_a_faulty_one_is_named(sandbox):
    ports = {name: free_port() for name in ("port", "coach_port", "olcoach_port")}
    options = ["server::auto_mode=true", "server::connect_wait=2", "server::synch_mode=true"]
    sandbox.fuss(
        "soccer", "server", *options, *(f"server::{it}={port}" for it, port in ports.items())
    )
    necks = []

    def decide(mind):
        if mind.number != 7 or not mind.time:
            return None
        necks.append(mind.me.neck)
        return f"(turn_neck {30 - mind.me.neck})(dash 1e-9)" if len(necks) < 4 else "(dash fast)"

    with pytest.raises(ValueError, match=r"player 7 was to send ..dash fast"):
        soccer.play_team(decide, port=ports["port"])
    assert necks[1:] == pytest.approx([30] * 3)


def test_a_batch_has_the_added_referee_in_each_match(sandbox):
    shutil.copytree(ROOT / "examples/speed-limit", sandbox.path / "rule")
    options = ["--matches=2", "--seed=1", "--with=rule/scenario.toml", "server::half_time=20"]
    sandbox.json("soccer", "batch", "--run-dir=batch", *options)
    logs = [it.read_text() for it in sandbox.path.glob("batch/A-X-*/match.log")]
    assert ["too fast" in it for it in logs] == [True, True]
    assert json.loads((sandbox.path / "batch/summary.json").read_text())["invalid"] == 0


def test_demonstrations_are_what_the_players_did_and_could_have_sensed(sandbox):
    game, commands = play(sandbox, "run", "--single-process", "--seed=1")
    noisy, true = (
        read_demonstrations(game, team="Right", observations=it) for it in ("noisy", "true")
    )
    worlds = Worlds("match", len(true.states))
    assert noisy.players == worlds.agents[11:]
    # Of itself, as in play. The referee changes nothing in open play.
    is_open = true.states[:, column("mode")] == PLAY_MODES.index("play_on")
    in_play = worlds.reset(states=true.states).observations[is_open, 11:, :7]
    assert true.observations[is_open, :, :7] == pytest.approx(in_play, abs=1e-4)
    assert 0 < np.median(abs(noisy.observations - true.observations)[..., [0, 1, 11]]) < 0.01
    kicked = true.states[1:, [column(f"{it}.kicked") for it in true.players]] > 0
    assert kicked.sum() > 5
    assert (noisy.actions[0][:-1][kicked] == COMMANDS.index("kick")).all()
    flat = read_demonstrations(game, team="r", observations="true", flat=True)
    actions = flat.actions[:-1][kicked]
    assert flat.masks[:-1][kicked][range(len(actions)), actions].all()
    assert set(actions) <= set(range(17, 35))

    saved = b"\xef\xbb\xbf" + commands.read_bytes().replace(b"\n", b"\r\n")
    (sandbox.path / "saved.RCL.gz").write_bytes(gzip.compress(saved))
    shutil.copy(game, sandbox.path / "saved.RCG")
    assert np.array_equal(
        read_demonstrations(sandbox.path / "saved.RCG", team="r").actions[1], noisy.actions[1]
    )
    (sandbox.path / "cut.rcl").write_bytes(saved[: len(saved) // 2])
    with pytest.warns(UserWarning, match="cut.rcl is cut off"):
        assert len(read_demonstrations(game, sandbox.path / "cut.rcl").states) < 0.6 * len(
            true.states
        )
    other = play(sandbox, "other", "--single-process", "--seed=2")[1]
    for mistake, words in [
        ((game, other), "lacks most kicks"),
        ((game, game), "has no commands"),
        ((commands,), "is no .rcg file"),
    ]:
        with pytest.raises(ValueError, match=words):
            read_demonstrations(*mistake)
