"""Records, arrays and tables by text, most of them in a `Harness`."""

import enum
import math
from dataclasses import dataclass, field, make_dataclass

import fuss_sim
import numpy as np
import pandas as pd
import pytest
from fuss_sim import Array, Channel, Harness, Module, Phase, Scenario, Table, Value

from conftest import ROOT


class State(enum.Enum):
    PARKED = "Parked"
    AWAY = "Away"


@dataclass
class Place:
    at: tuple[int, int] = (0, 0)


@dataclass
class Car:
    plate: str
    energy: float
    state: State = State.PARKED
    place: Place = field(default_factory=Place)
    stops: list[Place] = field(default_factory=list)
    due: float | None = None


class Copier(Module):
    def __init__(self, source, sink):
        self.source, self.sink = source, sink

    def declare(self, me):
        me.join_phase(Phase.event("copy")).reads(self.source).writes(self.sink)

    def cycle(self, cycle):
        cycle.upload(self.sink, cycle.download(self.source))
        cycle.wake_in(2)
        if cycle.time == 2:
            cycle.end_run(f"{cycle.seed} at step {cycle.step}")


def copied(holds, item, kind=Value, **keys):
    source, sink = kind("source", holds, **keys), kind("sink", holds, **keys)
    test = Harness(Copier(source, sink))
    if item is not None:
        test.upload(source, item)
    test.cycle("copy")
    return test.download(sink)


def test_a_harness_has_time_chance_and_the_module_s_requests():
    test = Harness(Copier(Value("a", int), Channel("b", int)))
    test.cycle("copy")
    assert (test.download(Channel("b", int)), test.wakes_at, test.outcome) == ([0], 2, None)
    test.set_seed(7)
    test.set_time(5, 2)
    test.cycle("copy")
    assert (test.wakes_at, test.outcome) == (4, "7 at step 5")
    with pytest.raises(LookupError, match="Did you mean `copy`"):
        test.cycle("cpy")
    with pytest.raises(ValueError, match="converts no units"):
        test.upload(Value("a", int, unit="W"), 1)
    with pytest.raises(LookupError, match="no block `c`"):
        test.upload(Value("c", int), 1)


def test_a_record_travels_whole():
    car = Car("é", -0.0, State.AWAY, Place((1, -2)), [Place(), Place((3, 4))], due=0.0)
    assert (back := copied(Car, car)) == car
    assert math.copysign(1, back.energy) == -1
    assert copied(Car, None) == Car("", 0.0, place=Place(()))
    with pytest.raises(TypeError, match=r"`source\.energy` holds float, not str"):
        copied(Car, Car("a", "full"))
    with pytest.raises(TypeError, match="cannot hold Bag: its field `things` is"):
        Value("bag", make_dataclass("Bag", [("things", dict[str, int])]))


@pytest.mark.parametrize("dtype", [float, np.float32, int, np.int32, np.uint8, bool])
@pytest.mark.parametrize("shape", [(), (0, 3), (2, 1, 3)])
def test_an_array_s_shape_and_element_type_travel(dtype, shape):
    array = (np.arange(math.prod(shape)) % 2).astype(dtype).reshape(shape)
    back = copied(Array(dtype=dtype), array)
    assert (back.dtype, back.shape, back.tolist()) == (array.dtype, shape, array.tolist())


def test_an_array_that_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="holds uint8, which these numbers do not fit"):
        copied(Array(dtype=np.uint8), [256])
    with pytest.raises(ValueError, match=r"shape \(-1, -1\), not \(2,\)"):
        copied(Array(-1, -1, dtype=float), [1, 2])


def test_a_table_by_text_is_in_natural_order_and_is_uploaded_whole():
    rows = copied(float, pd.Series({"no-10": 1, "no-9": 2}), Table, key=str)
    assert list(rows.items()) == [("no-9", 2), ("no-10", 1)]
    with pytest.raises(TypeError, match="Give text that is not empty"):
        copied(float, (7, 1.0), Table, key=str)


def reader_of(*blocks):
    class Reader(Module):
        def declare(self, me):
            me.join_phase(Phase.event("read", priority=-2)).reads(*blocks)

        def cycle(self, cycle):
            cycle.end_run(repr([cycle.download(block) for block in blocks]))

    return Reader


def test_tools_show_them_by_name():
    cars, grid = Table("cars", Car, key=str), Value("grid", Array(dtype=np.int32))
    given = {cars: {"7": {"plate": "B 7", "energy": 1}}, grid: np.arange(6).reshape(2, 3)}
    scenario = Scenario(blocks=given).add("reader", reader_of(cars, grid))
    report = fuss_sim.run(scenario, log=["cars", "grid"], single_process=True)
    assert report.frame().loc[0, ["cars.7.plate", "cars.7.energy"]].tolist() == ["B 7", 1]
    assert report.logs["grid"].values.tolist() == [[[0, 1, 2], [3, 4, 5]]]
    other = Table("cars", make_dataclass("Car", [("plate", str)]), key=str)
    with pytest.raises(
        fuss_sim.RunError, match=r"Car \{ plate: text \}, keyed by text, to module `x`"
    ):
        fuss_sim.run(scenario.add("x", reader_of(other)), single_process=True)


def test_a_serde_struct_and_a_dataclass_are_one_type():
    bill = make_dataclass("Bill", [("total", float), ("payers", list[str])])
    scenario = Scenario(seed=1).add("reader", reader_of(Value("bill", bill)))
    scenario.add("utility", command=f"{ROOT}/target/debug/examples/rig module")
    assert fuss_sim.run(scenario).outcome == "[Bill(total=0.5, payers=['all'])]"
