"""A small outside team, with one agent of each platoon, that empties one building.

    fuss rescue run maps/test --agents 'python3 team.py {host} {port} 254'

It is told where the civilians are, so it tries a simulator's moving, clearing, digging and
carrying, and not a team's search. It plays no centres. It runs on the league's kernel too.
"""

import argparse
import cmath
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise

import protocol as league
from protocol import POSITION, Agent, Entity, Point

# In millimetres.
AT_HAND, ASIDE, REACH = 1500, 5000, 10_000


def way(agent: Agent, is_goal: Callable[[int], bool]) -> list[int]:
    """Through the fewest areas, from the agent's own."""
    paths, seen = [[agent.me.numbers[POSITION]]], set[int]()
    for path in paths:
        if is_goal(path[-1]):
            return path
        onwards = sorted(set(agent.world[path[-1]].doors) - seen)
        seen.update(onwards)
        paths += [[*path, area] for area in onwards]
    return paths[0]


def to_refuge(agent: Agent) -> list[int]:
    return way(agent, lambda area: agent.world[area].kind == league.REFUGE)


def travel(agent: Agent, path: list[int]) -> None:
    """A move steers straight at the next door, so it takes a step aside to get round a corner."""
    if agent.held_up % 4 == 3 and len(path) > 1:
        aside = complex(*agent.me.at) + cmath.rect(ASIDE, agent.step)
        agent.move(path[:1], (aside.real, aside.imag))
    else:
        agent.move(path)


def in_sight(agent: Agent, kind: int) -> dict[int, Entity]:
    return {id: agent.world[id] for id in agent.in_sight if agent.world[id].kind == kind}


def patients(agent: Agent, site: int) -> list[tuple[int, int]]:
    """The buriedness and id of the living there, if the agent is there too."""
    return [
        (it.numbers[league.BURIEDNESS], id)
        for id, it in in_sight(agent, league.CIVILIAN).items()
        if it.numbers[POSITION] == site == agent.me.numbers[POSITION] and it.numbers[league.HP]
    ]


def brigade(agent: Agent, site: int) -> None:
    while agent.sense():
        if buried := [it for it in patients(agent, site) if it[0] > 0]:
            agent.act(league.DIG, min(buried)[1])
        else:
            travel(agent, way(agent, site.__eq__))


def ambulance(agent: Agent, site: int) -> None:
    while agent.sense():
        civilians = in_sight(agent, league.CIVILIAN).values()
        if any(it.numbers[POSITION] == agent.id for it in civilians):
            path = to_refuge(agent)
            if len(path) > 1:
                travel(agent, path)
            else:
                agent.act(league.UNLOAD)
        elif free := [it for it in patients(agent, site) if it[0] == 0]:
            agent.act(league.LOAD, min(free)[1])
        else:
            travel(agent, way(agent, site.__eq__))


def gap(point: Point, blockade: Entity) -> float:
    """To its nearest side."""
    numbers, here = blockade.lists[league.CORNERS], complex(*point)
    corners = [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
    sides = [(a, b - a) for a, b in zip(corners, corners[1:] + corners[:1], strict=True) if a != b]
    nearest = (a + span * min(max(((here - a) / span).real, 0), 1) for a, span in sides)
    return min(abs(it - here) for it in nearest)


def cut_ahead(agent: Agent, path: list[int]) -> None:
    """Towards the next door that is not at hand, or else the last area's centre."""
    doors = [agent.world[one].doors[other] for one, other in pairwise(path)]
    ahead = (it for it in doors if math.dist(it, agent.me.at) > AT_HAND)
    here, aim = complex(*agent.me.at), complex(*next(ahead, agent.world[path[-1]].at))
    end = here + (aim - here) * REACH / max(abs(aim - here), 1)
    agent.cut((end.real, end.imag))


def police(agent: Agent, site: int) -> None:
    """It goes round: to each colleague's start, with the site after each, and to a refuge."""
    others = [it for it in agent.world.values() if it.kind in (league.BRIGADE, league.AMBULANCE)]
    starts = [it.numbers[POSITION] for it in sorted(others, key=lambda it: it.kind)]
    tour = [area for start in starts for area in (start, site)]
    stop = 0
    while agent.sense():
        here, blockades = agent.me.at, in_sight(agent, league.BLOCKADE)
        path = way(agent, tour[stop].__eq__) if stop < len(tour) else to_refuge(agent)
        if len(path) == 1 and math.dist(here, agent.world[path[0]].at) < AT_HAND:
            stop = (stop + 1) % (len(tour) + 1)
            agent.act(league.REST)
        elif agent.held_up % 3 == 0 or not blockades:
            travel(agent, path)
        elif agent.held_up % 6 < 3:
            cut_ahead(agent, path)
        else:
            agent.act(league.CLEAR, min(blockades, key=lambda id: gap(here, blockades[id])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host")
    parser.add_argument("port", type=int)
    parser.add_argument("site", type=int, help="the id of the building")
    options = parser.parse_args()
    roles = {league.BRIGADE: brigade, league.AMBULANCE: ambulance, league.POLICE: police}
    agents = {}
    for kind, play in roles.items():
        # With --outside, some services are not ours.
        with suppress(ConnectionRefusedError):
            agents[play] = Agent((options.host, options.port), kind)
    with ThreadPoolExecutor(len(roles)) as threads:
        for playing in [threads.submit(play, it, options.site) for play, it in agents.items()]:
            playing.result()


if __name__ == "__main__":
    main()
