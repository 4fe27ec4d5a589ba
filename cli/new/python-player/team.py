"""A team whose outfield players have a mind of their own: the nearest fetches the ball and kicks it
at the goal, and the others keep level with it. The built-in player does all else."""

import sys

from fuss_sim.soccer import Mind, play_team

THEIR_GOAL = (52.5, 0.0)


def decide(mind: Mind) -> str | None:
    """Called once a cycle for each player, with what it believes. Gives the protocol's commands."""
    ball = mind.ball
    if mind.number == 1 or mind.mode != "play_on" or ball.confidence < 0.8:
        return None
    if mind.can_kick:
        power = 100 if mind.me.distance_to(*THEIR_GOAL) < 20 else 30
        return f"(kick {power} {mind.me.direction_to(*THEIR_GOAL):.1f})"
    if mind.is_first_to_ball:
        return run_to(mind, ball.x + 3 * ball.vx, ball.y + 3 * ball.vy, power=100)
    x, y = place(mind.number, ball.x, mind.offside_line)
    if mind.me.distance_to(x, y) > 3:
        return run_to(mind, x, y, power=50)
    return f"(turn {mind.me.direction_to(ball.x, ball.y):.1f})"


def run_to(mind: Mind, x: float, y: float, power: float) -> str:
    direction = mind.me.direction_to(x, y)
    return f"(turn {direction:.1f})" if abs(direction) > 20 else f"(dash {power})"


def place(number: int, ball_x: float, offside_line: float) -> tuple[float, float]:
    """Where a player waits. The team attacks towards positive x."""
    return min(max(ball_x + 3 * (number - 9), -45), offside_line - 1), 10 * (number % 5 - 2)


def main(host: str = "127.0.0.1", port: str = "6000", name: str = "Newcomers") -> None:
    play_team(decide, host=host, port=int(port), name=name)


if __name__ == "__main__":
    main(*sys.argv[1:])
