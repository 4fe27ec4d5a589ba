"""A new rule for soccer: a kick that sends the ball too fast gives the other team a free kick."""

from fuss_sim import Cycle, Declaration, Module, Phase
from fuss_sim.soccer import PLAYS, REQUESTS, WORLD, message


class SpeedLimit(Module):
    keeps_no_state = True

    def __init__(self, limit: float) -> None:
        self.limit = limit  # metres a cycle

    def declare(self, me: Declaration) -> None:
        # After the referee, whose tightness is 100, and before the coach and the proxies.
        me.join_phase(Phase.after("speed-limit", "field", 90)).wakes_on(PLAYS).reads(WORLD).writes(
            REQUESTS
        )

    def cycle(self, cycle: Cycle) -> None:
        world, kicker = cycle.download(WORLD), cycle.download(PLAYS)[-1].player.name
        if (
            world.mode.name == "play_on"
            and world.ball.vel.x**2 + world.ball.vel.y**2 > self.limit**2
        ):
            print(f"cycle {world.clock.time}: too fast, {kicker}")
            award = {"pos": world.ball.pos, "side": {"name": "r" if kicker[0] == "l" else "l"}}
            cycle.upload(REQUESTS, message("Request")(sender="speed-limit", ticket=0, award=award))


if __name__ == "__main__":
    SpeedLimit.main()
