"""What training needs beyond the basic environments: tasks, events, opponents, referees and other libraries."""

import copy
import os
import pickle
import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from fuss_sim import Module, Phase, Value, soccer
from fuss_sim.soccer import COMMANDS, ENDINGS, EVENTS, PLAY_MODES, PLAYERS, Worlds, tasks
from soccer_support import always, column, random_actions, same

RULE = Path(__file__).parents[3] / "examples/speed-limit/speed_limit.py"
SpeedLimit = runpy.run_path(str(RULE))["SpeedLimit"]
AT_THE_BALL = {"game": "match", "mode": "play_on", "ball": {"x": 0.7}}


def mode_of(step, world=0):
    return PLAY_MODES[int(step.states[world, column("mode")])]


def did(step, event):
    return [PLAYERS[it] for it in np.flatnonzero(step.events[0, :, EVENTS.index(event)])]


def kick(worlds, power):
    kinds, arguments = always(worlds, "kick")
    return kinds, arguments + np.array([0, power])


def test_a_task_sets_the_mode_the_ball_the_score_and_the_clock():
    moment = {"time": 5000, "score": {"left": 1, "right": 3}, "ball": {"x": 52, "y": 33}}
    task = tasks.match(3, 3) | moment | {"mode": "corner_kick_l"}
    for observations in ("true", "noisy"):
        step = Worlds(task, observations=observations, layout="full").reset(1)
        assert mode_of(step) == "corner_kick_l"
        assert step.states[0, column("ball.x")] > 50
        number, lead, time = step.observations[0, 1, -20:-17]
        assert [number * 11, lead * 5, time * 6000] == pytest.approx([10, -2, 5000])
        assert list(step.observations[0, [1, 4], 20]) == [1, 0]
    rolling = Worlds(tasks.shoot() | {"ball": {"x": 20, "vx": 2}})
    assert rolling.step(always(rolling, "wait")).states[0, column("ball.x")] == pytest.approx(
        22, abs=0.2
    )


def test_a_state_with_a_corner_kick_stays_one():
    corner = Worlds(
        tasks.match(3, 3) | {"mode": "corner_kick_r", "ball": {"x": -52, "y": 33}}
    ).reset(1)
    step = Worlds(tasks.match(3, 3)).reset(states=corner.states)
    assert mode_of(step) == "corner_kick_r"
    assert step.states[0, column("ball.y")] == corner.states[0, column("ball.y")]


def test_each_episode_draws_its_types_and_parameters():
    task = AT_THE_BALL | {"players": {"l2": {"type": [1, 17]}}, "ball": {"x": 20, "vx": 1}}
    task["parameters"] = {"server::ball_decay": [0.5, 0.9], "server::ball_rand": 0}
    true, noisy = (Worlds(task, 8, observations=it, layout="full") for it in ("true", "noisy"))
    strengths = true.reset(1).observations[:, 0, -14:-9]
    assert len(set(strengths[:, 1])) == 8
    assert noisy.reset(1).observations[:, 0, -14:-9] == pytest.approx(strengths, rel=1e-4)
    decays = true.step(always(true, "wait")).states[:, column("ball.vx")]
    assert len(set(decays)) == 8
    assert 0.5 <= min(decays) < max(decays) <= 0.9


def test_each_world_has_its_task_until_it_is_given_another():
    near, far = (tasks.shoot() | {"ball": {"x": x}, "cycles": 2} for x in (45, 10))
    worlds = Worlds([near, far], 3)
    worlds.set_task(far, where=[True, False, False])
    places = [worlds.step(always(worlds, "wait")).states[:, column("ball.x")] for _ in range(3)]
    assert [list(it) for it in places] == [[45, 10, 45], [45, 10, 45], [10, 10, 45]]
    with pytest.raises(ValueError, match="the worlds have l2"):
        worlds.set_task("keepaway")


def test_a_restored_world_with_a_new_seed_has_other_chance():
    worlds = Worlds("shoot", 3)
    worlds.restore(worlds.snapshot(), seed=[7, 7, 8])
    first, second, third = worlds.step(always(worlds, "dash")).states[:, column("l2.x")]
    assert first == second != third


def test_a_side_that_the_server_tells_all_observes_the_truth():
    task = tasks.match(2, 2) | {"parameters": {"server::fullstate_l": True}}
    true, noisy = (
        Worlds(task, observations=it).reset(1).observations[0] for it in ("true", "noisy")
    )
    assert [np.array_equal(*it) for it in zip(true, noisy, strict=True)] == [
        True,
        True,
        False,
        False,
    ]


def test_flat_actions_line_up_after_a_goal():
    task = AT_THE_BALL | {"ball": {"x": 51, "vx": 3}, "players": {"l2": {"x": 30, "y": 9}}}
    worlds = Worlds(task, flat=True)
    step = [worlds.step([[1]]) for _ in range(5)][-1]
    assert (mode_of(step), step.states[0, column("l2.x")]) == ("goal_l", pytest.approx(-1, abs=0.1))


def test_events_tell_who_kicked_and_whose_pass_arrived():
    players = {"l2": {}, "l3": {"x": 6}}
    worlds = Worlds(AT_THE_BALL | {"players": players}, actions=["pass", "hold"])
    assert worlds.reset(1).last_touch[0] == -1
    steps = [worlds.step(([[0, 1]], np.zeros((1, 2, 2)))) for _ in range(12)]
    assert (did(steps[0], "kick"), PLAYERS[steps[0].last_touch[0]]) == (["l2"], "l2")
    (arrival,) = [it for it in steps if did(it, "pass")]
    assert (did(arrival, "pass"), PLAYERS[arrival.last_touch[0]]) == (["l2"], "l3")


def test_events_agree_with_the_calls_of_whole_matches():
    worlds, seen = Worlds("match", 2, actions="skills"), np.zeros(len(EVENTS), int)
    before = worlds.reset(1)
    while not before.ended.any():
        after = worlds.step(always(worlds, "builtin"))
        seen += after.events.sum(axis=(0, 1))
        call = mode_of(after) if mode_of(after) != mode_of(before) else ""
        for event, mode in [("offside", "offside_"), ("foul", "foul_charge_")]:
            assert [mode + it[0] for it in did(after, event)] == [call] * call.startswith(mode)
        before = after
    assert {EVENTS[it] for it in np.flatnonzero(seen)} >= {
        "kick",
        "pass",
        "tackle",
        "foul",
        "offside",
    }


@pytest.mark.parametrize(
    ("ball", "ending"),
    [
        ({"x": 51, "vx": 3}, "goal"),
        ({"x": 51, "y": 20, "vx": 3}, "out"),
        ({"x": 1, "vx": -3}, "cleared"),
        ({"x": 45}, "cycles"),
    ],
)
def test_an_episode_says_why_it_has_ended(ball, ending):
    env = soccer.single_env(tasks.shoot() | {"ball": ball, "cycles": 1}, flat=True)
    env.reset(seed=1)
    assert env.step(0)[-1]["ending"] == ending


def test_a_function_ends_an_episode():
    worlds = Worlds("shoot", 2, ends=lambda _, after: after.seeds == 1)
    worlds.reset(1)
    step = worlds.step(always(worlds, "wait"))
    assert ([ENDINGS[it] for it in step.endings], list(step.terminated)) == (
        ["user", ""],
        [True, False],
    )
    assert list(worlds.step(always(worlds, "wait")).states[:, column("time")]) == [0, 2]


def test_an_opponent_plays_as_its_agents_would():
    both, random = Worlds(tasks.match(2, 2), 2, flat=True), np.random.default_rng(1)
    seen, actions = [], random.integers(39, size=(2, 4))
    ours = Worlds(
        tasks.match(2, 2), 2, flat=True, opponent=lambda it: seen.append(it) or actions[:, 2:]
    )
    first = both.reset(1)
    ours.reset(1)
    assert np.array_equal(ours.step(actions[:, :2]).states, both.step(actions).states)
    assert np.array_equal(seen[0].observations, first.observations[:, 2:])
    assert ours.agents == ("l1", "l11")
    both.opponent = ours.opponent
    with pytest.raises(ValueError, match="can only be replaced"):
        both.step(actions)


def test_an_opponent_follows_its_team_file(tmp_path):
    def places(**teams):
        task = tasks.match(1, right_by="builtin") | {"mode": "before_kick_off", "teams": teams}
        worlds = Worlds(task)
        worlds.reset(1)
        return worlds.step(always(worlds, "wait")).states

    (tmp_path / "careful.toml").write_text('formation = "5-4-1"')
    assert not np.array_equal(places(right=tmp_path / "careful.toml"), places())


def test_agents_turn_their_necks_and_hear_each_other():
    players = {f"l{number}": {"x": -number} for number in (2, 3, 4)}
    worlds = Worlds(
        AT_THE_BALL | {"players": players},
        observations="noisy",
        layout="full",
        flat=True,
        head=True,
    )
    step = worlds.step([[[0, 13, 2, 0, 4], [0, 1, 0, 7, 0], [0, 7, 1, 129, 0]]])
    assert step.observations[0, :, -16:-14].tolist() == [[1, 1], [-1, 0], [0, 0.5]]
    assert step.observations[0, 0, -9:] == pytest.approx([4 / 11, 1, 0, 0, 0, 0, 0, 0, 1])


@pytest.mark.parametrize(
    ("kind", "arguments", "thing", "target"),
    [
        ("go_to", (0.2, 0.3), "l2", (10.5, 10.2)),
        ("dribble", (0.5, 0), "ball", (0.7, 15)),
        ("pass_to", (0.2, -0.3), "ball", (10.5, -10.2)),
    ],
)
def test_a_skill_gets_there(kind, arguments, thing, target):
    worlds = Worlds(AT_THE_BALL | {"players": {"l2": {}}}, actions=[kind])
    worlds.reset(1)
    states = np.array([worlds.step(([[0]], [[arguments]])).states[0] for _ in range(40)])
    places = states[:, [column(f"{thing}.x"), column(f"{thing}.y")]]
    assert np.linalg.norm(places - target, axis=1).min() < 2


@pytest.mark.parametrize(("kind", "event"), [("tackle_to", "tackle"), ("catch_ball", "catch")])
def test_a_goalie_tackles_and_catches(kind, event):
    worlds = Worlds(
        AT_THE_BALL | {"players": {"l1": {"x": -48}}, "ball": {"x": -47.3}}, actions=[kind]
    )
    worlds.reset(1)
    assert did(worlds.step(always(worlds, kind)), event) == ["l1"]


def test_what_the_built_in_player_chose_does_the_same_as_a_command():
    teacher, pupil = (Worlds("shoot", actions=it) for it in ("skills", COMMANDS))
    teacher.reset(1)
    pupil.reset(1)
    for _ in range(15):
        shown = teacher.step(always(teacher, "builtin"))
        copied = pupil.step((shown.commands[..., 0].astype(int), shown.commands[..., 1:]))
    moving = [column(it) for it in ("ball.x", "ball.y", "l2.x", "l2.y")]
    assert shown.last_touch[0] == 1
    assert copied.states[0, moving] == pytest.approx(shown.states[0, moving], abs=0.01)


def test_a_python_referee_makes_its_call_also_through_a_snapshot():
    task = AT_THE_BALL | {"players": {"l2": {}, "r2": {"by": "nobody", "x": 30}}}
    worlds, heir = (Worlds(task, 2, referees=[SpeedLimit(limit=2)]) for _ in range(2))
    worlds.step(kick(worlds, 1))
    heir.restore(worlds.snapshot())
    assert [mode_of(it.step(always(it, "wait"))) for it in (worlds, heir)] == ["free_kick_r"] * 2
    worlds.reset()
    worlds.step(kick(worlds, 0))
    assert mode_of(worlds.step(always(worlds, "wait"))) == "play_on"


class ThreeCycles(Module):
    COUNT = Value("count", int)

    def declare(self, me):
        me.join_phase(Phase.after("count", "field", 90)).updates(self.COUNT)

    def cycle(self, cycle):
        cycle.upload(self.COUNT, cycle.download(self.COUNT) + 1)
        if cycle.download(self.COUNT) == 2:
            cycle.end_run("enough")


def test_a_referee_remembers_for_an_episode_which_it_may_end():
    worlds = Worlds("shoot", referees=[ThreeCycles()])
    ends = [bool(worlds.step(always(worlds, "wait")).terminated[0]) for _ in range(9)]
    assert ends == [False, False, True, False] * 2 + [False]
    with pytest.raises(ValueError, match="ThreeCycles remembers"):
        worlds.snapshot()


def test_a_copy_of_an_environment_goes_on_as_the_original():
    env = soccer.parallel_env("keepaway", observations="noisy")
    env.reset(seed=1)
    worlds, random = env.worlds, np.random.default_rng(1)
    worlds.step(random_actions(worlds, random))
    copies = [copy.deepcopy(env).worlds, pickle.loads(pickle.dumps(env)).worlds]
    for _ in range(200):
        step = worlds.step(actions := random_actions(worlds, random))
        assert all(same(it.step(actions), step) for it in copies)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_steps_the_worlds_that_it_has_inherited():
    worlds = Worlds("shoot", 32, threads=2)
    if not (child := os.fork()):
        os._exit(int(worlds.step(always(worlds, "dash")).states[0, column("time")]))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1


@pytest.mark.parametrize("options", [{}, {"flat": True}, {"flat": True, "head": True}])
def test_gymnasium_makes_it_by_its_id_and_samples_with_its_masks(options):
    env = gymnasium.make_vec("fuss/Keepaway-v0", num_envs=6, actions="skills", **options)
    _, info = env.reset(seed=[1, 2, 3, 4, 5, 6])
    for _ in range(30):
        masks, actions = env.unwrapped.action_masks(), env.action_space.sample(info["action_mask"])
        chosen = np.reshape(actions[0] if isinstance(actions, tuple) else actions, (6, -1))[:, 0]
        assert masks[range(6), chosen].all()
        info = env.step(actions)[-1]
    single = gymnasium.make("fuss/Shoot-v0", **options)
    assert single.step(single.action_space.sample(single.reset()[1]["action_mask"]))[1] == 0


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"mode": "offside_l"}, "cannot begin in the mode"),
        ({"mode": "corner_kick_l", "ball": None}, "Give the task a `ball`"),
        ({"time": 9000}, "time must be from 0 to 5999"),
        ({"players": {"l2": {"type": 18}}}, "players.l2.type must be from 0 to 17"),
        ({"charging": {"penalti": "beam"}}, "there is no charging.penalti"),
        ({"teams": {"right": "missing.toml"}}, "teams.right is 'missing.toml'"),
        ({"parameters": {"server::ball_decay": [1, 2, 3]}}, "server::ball_decay: give a number"),
    ],
)
def test_a_mistake_in_a_task_is_named(change, words):
    with pytest.raises(ValueError, match=words):
        Worlds(tasks.shoot() | change)
