"""The same house, thermostat and heat pump as one loop, with no FUSS. The run equals it bit for bit.

`python3 reference.py` prints a CSV file.
"""

from collections.abc import Iterator


def simulate(seconds: int) -> Iterator[tuple[int, str, float]]:
    """Yields the time, a block's name and its new value, in the order in which they are written."""
    outside, air, walls = -2.0, 17.0, 17.0
    integral = demand = 0.0
    speed = frost = heat = 0.0
    thawed_at = 0

    for time in range(seconds):
        # The building, which has the highest priority.
        temperature = air
        yield time, "temperature", temperature
        to_walls = 800 * (air - walls)
        air += (heat - to_walls - 80 * (air - outside)) / 2e6
        walls += (to_walls - 100 * (walls - outside)) / 2e7

        # The thermostat.
        if time % 60 == 0:
            error = 20.0 - temperature
            integral = min(max(integral + 0.005 * error, 0.0), 1.0)
            demand = min(max(0.5 * error + integral, 0.0), 1.0)
            yield time, "demand", demand

        # The heat pump, which begins as it does after thawing.
        if time == thawed_at:
            speed = frost = heat = 0.0
            yield time, "heat", heat
        if time % 10 == 0 and time >= thawed_at:
            speed += (demand - speed) * 10 / 120
            frost += speed * 10 / 3600
            heat = 7000 * speed * (1 - frost / 5)
            if frost >= 1:
                heat, thawed_at = -1500.0, time + 275
            yield time, "heat", heat


if __name__ == "__main__":
    print("time,block,value")
    for row in simulate(6 * 3600):
        print(*row, sep=",")
