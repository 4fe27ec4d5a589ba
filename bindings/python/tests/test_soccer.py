"""The environments for learning."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest
from fuss_sim import soccer
from fuss_sim.soccer import PLAY_MODES, STATE_COLUMNS, Worlds, tasks
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test
from soccer_support import always, column, free_port, random_actions, same


@pytest.mark.parametrize(
    ("task", "options"),
    [
        (tasks.match() | {"cycles": 120}, {}),
        ("half_field_offence", {"observations": "noisy", "flat": True}),
        ("keepaway", {"actions": "skills"}),
    ],
)
def test_pettingzoo_accepts_it(task, options):
    parallel_api_test(soccer.parallel_env(task, **options), num_cycles=200)
    parallel_seed_test(lambda: soccer.parallel_env(task, **options), num_cycles=50)


@pytest.mark.filterwarnings("ignore:.*not having a spec")
@pytest.mark.parametrize("flat", [False, True])
def test_gymnasium_accepts_it(flat):
    check_env(soccer.single_env("shoot", flat=flat, observations="noisy", render_mode="rgb_array"))
    env = soccer.vector_env("keepaway", 4, flat=flat, render_mode="rgb_array")
    assert env.reset(seed=1)[0] in env.observation_space
    observations, *others, _ = env.step(env.action_space.sample())
    assert observations in env.observation_space
    assert [it.shape for it in others] == [(12,)] * 3
    frames = env.render()
    assert [np.array_equal(frames[0], it) for it in frames] == [True] * 3 + [False] * 9


def test_threads_and_neighbours_change_nothing():
    def last_step(count, threads):
        worlds = Worlds("half_field_offence", count, actions="skills", threads=threads)
        worlds.reset(seed=5)
        return [worlds.step(always(worlds, "builtin")) for _ in range(150)][-1]

    assert same(last_step(16, 1), last_step(16, 2))
    assert np.array_equal(last_step(16, 2).states[:3], last_step(3, 1).states)


def test_an_episode_keeps_its_last_observation_and_says_how_it_ended():
    for kind, terminated, reward in [("builtin", True, 1), ("wait", False, 0)]:
        worlds = Worlds("shoot", actions="skills")
        step = worlds.reset(seed=1)
        while not step.ended[0]:
            step = worlds.step(always(worlds, kind))
        assert (step.terminated[0], step.truncated[0]) == (terminated, not terminated)
        assert (step.rewards[0, 0], step.states[0, column("ball.x")] > 52.5) == (reward, terminated)
        following = worlds.step(always(worlds, kind))
        assert (following.states[0, column("time")], following.rewards[0, 0]) == (0, 0)
        assert following.seeds != step.seeds


def test_keepaway_ends_where_the_ball_was_lost():
    worlds = Worlds("keepaway", actions="skills")
    step = worlds.reset(seed=1)
    while not step.ended[0]:
        step = worlds.step(always(worlds, "wait"))
    at = {
        name: step.states[0, [column(f"{name}.x"), column(f"{name}.y")]]
        for name in ("ball", "r2", "r3")
    }
    assert min(np.linalg.norm(at["ball"] - at[taker]) for taker in ("r2", "r3")) < 2


def test_a_copy_goes_on_as_the_original_in_every_mode_of_a_match():
    parameters = {"server::half_time": 100, "server::penalty_shoot_outs": True}
    task = tasks.match(5, 5, right_by="builtin") | {"parameters": parameters}
    original, copy = (Worlds(task, observations="noisy", actions="skills") for _ in range(2))
    modes = set()
    for seed in range(4):
        step = original.reset(seed)
        while not step.ended[0]:
            if (mode := PLAY_MODES[int(step.states[0, column("mode")])]) not in modes:
                modes.add(mode)
                restored = copy.restore(original.snapshot())
                assert np.array_equal(restored.observations, step.observations)
            step = original.step(always(original, "builtin"))
            assert same(copy.step(always(copy, "builtin")), step), mode
        copy.reset(seed + 1)
    assert len(modes) >= 12, sorted(modes)


def test_both_sides_observe_alike_from_a_given_state():
    worlds = Worlds(tasks.match(2, 2))
    state = worlds.reset(seed=1).states.copy()
    state[0, [column("l11.x"), column("r11.x")]] = -0.9, 0.9
    step = worlds.reset(seed=1, states=state)
    left, right = step.observations[0, [1, 3]]
    assert left[:19] == pytest.approx(right[:19], abs=1e-6)
    assert left[23:] == pytest.approx(right[23:], abs=1e-6)
    assert list(left[[8, 9, 11]]) == pytest.approx([1, 1, 0.9 / 50])
    assert list(step.masks[0, :, worlds.kinds.index("kick")]) == [False, True, False, True]


def test_noisy_observations_are_near_the_truth():
    true, noisy = (Worlds("shoot", 20, observations=it).reset(seed=1) for it in ("true", "noisy"))
    assert 0 < abs(true.observations - noisy.observations).max() < 0.1


def test_a_reward_can_be_replaced():
    def progress(before, after):
        return (after.states - before.states)[:, [column("l2.x")]]

    worlds = Worlds("shoot", 3, reward=progress)
    worlds.reset(seed=1)
    rewards = worlds.step(always(worlds, "dash")).rewards
    assert (rewards > 0).all()
    assert list(worlds.reset(where=[True, False, False]).rewards[:, 0]) == [0, *rewards[1:, 0]]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda w, k, a: w.step((k[:1], a)), r"shape \(1, 3\). Give \(2, 3\)"),
        (lambda w, k, a: w.step((k, a * [[[1]], [[np.nan]]])), "world 1, agent l2: the arguments"),
        (lambda w, k, a: w.step((k + 7, a)), "Give 0 to 6"),
        (lambda w, k, a: w.step((k + 0.5, a)), "Give int64"),
        (lambda w, k, a: w.step(k), "flat=True"),
        (lambda w, k, a: w.reset(seed=-1), "whole numbers"),
        (lambda w, k, a: w.reset(states=w.latest.states * np.nan), "not finite"),
        (lambda w, k, a: w.restore(b"junk"), "no snapshot"),
        (lambda w, k, a: w.restore(Worlds("shoot").snapshot()), "another task"),
        (lambda w, k, a: w.restore(Worlds(tasks.keepaway(size=30)).snapshot()), "another task"),
        (lambda w, k, a: w.snapshot(2), "`world` is 2. Give a whole number from 0 to 1"),
        (lambda w, k, a: w.snapshot(-1), "`world` is -1"),
        (lambda w, k, a: w.render(-1), "`world` is -1"),
        (lambda *_: Worlds("shoot", threads=0), "`threads` is 0"),
        (lambda *_: Worlds(tasks.shoot() | {"ball": {"x": [0, np.nan]}}), "ball.x is nan. Give"),
        (lambda *_: Worlds(tasks.shoot() | {"cycles": {1}}), "the task: cycles is {1}"),
        (lambda *_: tasks.keepaway(takers=11), "`takers` is 11"),
        (lambda *_: soccer.play(print, "shoot", port=-1), "`port` is -1"),
        (lambda *_: Worlds("shot"), "no task 'shot'"),
        (lambda *_: Worlds({"game": "match", "players": {"l12": {}}}), "no player"),
        (lambda *_: Worlds({"game": "match", "players": {"l1": {"x": "a"}}}), "players.l1.x"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, words):
    worlds = Worlds("keepaway", 2)
    before = [worlds.snapshot(world) for world in range(2)]
    with pytest.raises(ValueError, match=words):
        mistake(worlds, *random_actions(worlds, np.random.default_rng(1)))
    assert [worlds.snapshot(world) for world in range(2)] == before


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ModuleNotFoundError, match=r"needs pandas.*fuss-sim\[frames\]"):
        soccer.frame([])


def test_an_unknown_agent_is_named_and_changes_nothing():
    env = soccer.parallel_env("keepaway", flat=True)
    before = env.worlds.snapshot()
    with pytest.raises(ValueError, match="no agent 'r2'"):
        env.step({"l2": 1, "r2": 1})
    assert env.worlds.snapshot() == before


def test_a_task_file_as_windows_saves_it_is_the_same_task(tmp_path):
    text = 'game = "offence"\ncycles = 100\nball = { x = [35, 40], y = [-8, 8] }\n'
    text += "players.l2 = { x = [28, 33], y = [-8, 8], facing = [-25, 25] }\n"
    (tmp_path / "Tâche 1.TOML").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert same(Worlds(tmp_path / "Tâche 1.TOML").reset(1), Worlds("shoot").reset(1))


def test_a_saved_episode_loads_as_it_was_played(tmp_path):
    worlds = Worlds("shoot", keep_episodes=True)
    worlds.reset(seed=1)
    states = [worlds.step(always(worlds, "dash")).states[0] for _ in range(5)]
    worlds.save_episode(tmp_path / "episode.rcg")
    loaded = soccer.frame(soccer.read_states(tmp_path / "episode.rcg"))
    assert list(loaded["mode"]) == ["play_on"] * 6 + ["time_over"]
    assert list(loaded["l2.x"][1:-1]) == pytest.approx(
        [it[column("l2.x")] for it in states], abs=1e-3
    )


@pytest.mark.filterwarnings("ignore:.*is cut off")
def test_a_recording_loads_as_its_game_log_does(sandbox):
    options = ["--seed=1", "--steps=80", "--record=match.mcap", "--run-dir=run"]
    sandbox.json("soccer", "match", "--single-process", *options)
    recorded, logged = map(
        soccer.read_states, [sandbox.path / "match.mcap", *sandbox.path.glob("run/*.rcg")]
    )
    kept = [
        index for index, name in enumerate(STATE_COLUMNS) if not name.endswith(("neck", "body"))
    ]
    assert len(logged) > 60
    assert recorded[-60:, kept] == pytest.approx(logged[-60:, kept], abs=0.01)


def test_a_policy_plays_over_udp(sandbox):
    sandbox.write(
        "team.py",
        """
        import sys
        from fuss_sim import soccer

        def policy(agent, observation, mask):
            is_lining_up = observation[22]
            return 6 if is_lining_up or agent == "l1" else 5 if mask[5] else 2, (0, 0)

        soccer.play(policy, "match", port=int(sys.argv[1]), name=sys.argv[2], actions="skills")
        """,
    )
    team = f"{sys.executable} team.py {{port}} {{name}}"
    options = ["--seed=1", "--need-players=11", "--run-dir=run", "server::half_time=15"]
    sandbox.json("soccer", "match", "--left", team, *options)
    frame = soccer.frame(soccer.read_states(*sandbox.path.glob("run/*.rcg")))
    assert frame.filter(regex=r"^l\d+\.kicked").to_numpy().sum() > 2


def test_a_policy_that_fails_stops_the_team_with_its_error(sandbox):
    ports = {name: free_port() for name in ("port", "coach_port", "olcoach_port")}
    options = ["server::auto_mode=true", "server::connect_wait=2"]
    sandbox.fuss(
        "soccer", "server", *options, *(f"server::{it}={port}" for it, port in ports.items())
    )
    with pytest.raises(ValueError, match="the arguments are"):
        soccer.play(lambda *_: (1, (np.nan, 0)), "shoot", port=ports["port"])


def test_memory_is_flat_over_many_resets():
    def resident_after(resets):
        for _ in range(resets // 50):
            worlds.reset()
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    worlds = Worlds("shoot", 50, observations="noisy", keep_episodes=True)
    warm = resident_after(10_000)
    assert resident_after(100_000) - warm < 2 << 20


def test_built_in_keepers_keep_the_ball_longer_than_idle_ones():
    def cycles(kind):
        worlds = Worlds("keepaway", 20, actions="skills")
        step, lengths = worlds.reset(seed=1), np.zeros(20)
        while not lengths.all():
            step = worlds.step(always(worlds, kind))
            lengths = np.where(step.ended & (lengths == 0), step.states[:, 0], lengths)
        return lengths.mean()

    assert cycles("builtin") > 1.5 * cycles("wait")


def test_a_match_begins_from_a_state_of_open_play():
    worlds = Worlds(tasks.match(2, 2))
    state = worlds.reset(seed=1).states.copy()
    state[0, [column("mode"), column("l11.x")]] = PLAY_MODES.index("play_on"), 29
    worlds.reset(states=state)
    assert worlds.step(always(worlds, "wait")).states[0, column("l11.x")] == 29
