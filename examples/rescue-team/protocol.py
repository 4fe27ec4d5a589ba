"""As much of the Rescue league's protocol as a simple agent needs, with no library."""

import math
import socket
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

Point = tuple[float, float]

# Kinds of entity.
BLOCKADE, REFUGE, CIVILIAN = 0x1103, 0x1105, 0x110B
BRIGADE, AMBULANCE, POLICE = 0x110C, 0x110D, 0x110E
# Their properties.
X, Y, BLOCKADES, CORNERS, EDGES, POSITION = 0x1206, 0x1207, 0x1208, 0x1212, 0x1213, 0x1214
HP, BURIEDNESS = 0x1218, 0x121A
# Kinds of message, and their parts.
CONNECT, ACKNOWLEDGE, WELCOME, SENSE = 0x112, 0x113, 0x114, 0x116
REST, MOVE, LOAD, UNLOAD = 0x1301, 0x1302, 0x1303, 0x1304
DIG, CLEAR, CUT = 0x1308, 0x1309, 0x130A
REQUEST, AGENT, VERSION, NAME, KINDS, TIME = 0x201, 0x202, 0x203, 0x204, 0x205, 0x20E
TARGET, TO_X, TO_Y, PATH = 0x1401, 0x1402, 0x1403, 0x1405


def varint(value: int) -> bytes:
    value %= 1 << 64
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def number(tag: int, value: int) -> bytes:
    return varint(tag << 3) + varint(value)


def nested(tag: int, data: bytes) -> bytes:
    return varint(tag << 3 | 2) + varint(len(data)) + data


def towards(point: Point) -> dict[int, bytes]:
    return {TO_X: number(9, int(point[0])), TO_Y: number(9, int(point[1]))}


def read_varint(data: Iterator[int], byte: int) -> int:
    return byte if byte < 128 else byte & 127 | read_varint(data, next(data)) << 7


def packed(data: bytes) -> list[int]:
    rest = iter(data)
    return [read_varint(rest, byte) for byte in rest]


class Fields:
    """A protobuf message, by its tags."""

    def __init__(self, data: bytes) -> None:
        self.numbers: dict[int, int] = {}
        self.nested: dict[int, list[bytes]] = {}
        rest = iter(data)
        for byte in rest:
            key, value = read_varint(rest, byte), read_varint(rest, next(rest))
            if key & 7 == 0:
                self.numbers[key >> 3] = value
            else:
                self.nested.setdefault(key >> 3, []).append(bytes(next(rest) for _ in range(value)))

    def under(self, tag: int, *deeper: int) -> Iterator["Fields"]:
        for inner in map(Fields, self.nested.get(tag, [])):
            yield from inner.under(*deeper) if deeper else [inner]

    def part(self, name: int) -> "Fields":
        return next(next(it for it in self.under(2) if it.numbers[1] == name).under(2))


@dataclass
class Entity:
    kind: int
    numbers: dict[int, int] = field(default_factory=dict)
    lists: dict[int, list[int]] = field(default_factory=dict)
    # The middle of the edge to each neighbour.
    doors: dict[int, Point] = field(default_factory=dict)

    @property
    def at(self) -> Point:
        return self.numbers[X], self.numbers[Y]

    def update(self, entity: Fields) -> None:
        for it in entity.under(3):
            name = it.numbers[1]
            self.numbers[name] = it.numbers.get(3, 0)
            lists = (data for inner in it.under(7) for data in inner.nested.get(1, []))
            self.lists[name] = packed(b"".join(lists))
            for edge in it.under(9, 1):
                x, y, end_x, end_y, beyond = (edge.numbers.get(tag, 0) for tag in range(1, 6))
                if beyond:
                    self.doors.setdefault(beyond, ((x + end_x) / 2, (y + end_y) / 2))


class Agent:
    """One connection, with what the agent has been told."""

    def __init__(self, address: tuple[str, int], kind: int) -> None:
        self.socket = socket.create_connection(address)
        self.stream = self.socket.makefile("rb")
        self.world: dict[int, Entity] = {}
        self.in_sight: list[int] = []
        self.step = 0
        # The steps in a row in which it has got nowhere.
        self.held_up = 0
        request = {REQUEST: number(9, 1)}
        wish = {VERSION: number(9, 2), NAME: nested(12, b"example")}
        self.send(CONNECT, request | wish | {KINDS: nested(10, nested(1, varint(kind)))})
        welcome = self.receive()
        if welcome.numbers.get(1) != WELCOME:
            raise ConnectionRefusedError("no agent of this kind is left")
        self.id = welcome.part(AGENT).numbers[5]
        for entity in welcome.under(2, 2, 7, 1):
            self.world.setdefault(entity.numbers[2], Entity(entity.numbers[1])).update(entity)
        self.me = self.world[self.id]
        self.send(ACKNOWLEDGE, request | {AGENT: number(5, self.id)})

    def sense(self) -> bool:
        """False once the run is over."""
        message = self.receive()
        if message.numbers.get(1) != SENSE:
            return False
        self.step, changes = message.part(TIME).numbers[9], list(message.under(2, 2, 1, 1))
        before = self.me.at
        for change in changes:
            self.world.setdefault(change.numbers[1], Entity(change.numbers[2])).update(change)
        self.in_sight = sorted(change.numbers[1] for change in changes)
        self.held_up = self.held_up + 1 if math.dist(before, self.me.at) < 1500 else 0
        return True

    def act(self, kind: int, target: int | None = None) -> None:
        self.command(kind, {} if target is None else {TARGET: number(5, target)})

    def move(self, path: list[int], to: Point = (-1, -1)) -> None:
        areas = nested(6, nested(1, b"".join(map(varint, path))))
        self.command(MOVE, {PATH: areas} | towards(to))

    def cut(self, end: Point) -> None:
        self.command(CUT, towards(end))

    def command(self, kind: int, parts: dict[int, bytes]) -> None:
        self.send(kind, {AGENT: number(5, self.id), TIME: number(9, self.step)} | parts)

    def send(self, kind: int, parts: dict[int, bytes]) -> None:
        entries = (nested(2, number(1, name) + nested(2, data)) for name, data in parts.items())
        message = number(1, kind) + b"".join(entries)
        self.socket.sendall(struct.pack(">I", len(message)) + message)

    def receive(self) -> Fields:
        return Fields(self.stream.read(int.from_bytes(self.stream.read(4), "big")))
