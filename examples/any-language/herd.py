"""A herd that grows on the grass it left the year before, as a module with no FUSS library."""

import json
import os
import queue
import socket
import struct
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

import grpc
from fuss.data.v1.data_pb2 import Number
from fuss.kernel.v1 import kernel_pb2 as kernel

# Indexes into the declaration's blocks and phases.
SIZE = 0
YEAR, SAVE, LOAD = range(3)

DECLARATION = kernel.Declaration(
    blocks=[
        kernel.Block(name="size", kind=kernel.BLOCK_KIND_VALUE, type_name="fuss.data.v1.Number")
    ],
    phases=[
        kernel.JoinPhase(
            phase="year", timer=kernel.Timer(interval_ns=10**9), reads=[SIZE], writes=[SIZE]
        ),
        kernel.JoinPhase(phase="save-state"),
        kernel.JoinPhase(phase="load-state"),
    ],
    private_state=True,
)


class Herd:
    def __init__(self, growth: float) -> None:
        self.growth = growth
        self.size = 0.0  # our copy of the block
        self.grazed = 0.0  # private state

    def achieve(self, call: kernel.AchievePhase) -> kernel.Achieved:
        for change in call.changes:
            if change.block == SIZE:
                self.size = Number.FromString(change.payload.data).value
        answer = kernel.Achieved(phase=call.phase)
        if call.phase == YEAR:
            # The copy changes here too, since the kernel does not send our own write back.
            self.size, self.grazed = self.growth * self.size * (1 - self.grazed), self.size
            payload = kernel.Payload(data=Number(value=self.size).SerializeToString())
            answer.changes.add(block=SIZE, payload=payload)
        elif call.phase == SAVE:
            answer.state.data = struct.pack("<d", self.grazed)
        elif call.phase == LOAD and call.HasField("state"):
            (self.grazed,) = struct.unpack("<d", call.state.data)
        return answer


def take_part(
    incoming: Iterator[kernel.ToModule], send: Callable[[kernel.FromModule], None]
) -> kernel.Stop:
    for message in incoming:
        match message.WhichOneof("kind"):
            case "registered":
                herd = Herd(**json.loads(message.registered.parameters))
                send(kernel.FromModule(declaration=DECLARATION))
            case "achieve_phase":
                answer = herd.achieve(message.achieve_phase)
                if not message.achieve_phase.unanswered:
                    send(kernel.FromModule(achieved=answer))
            case "stop":
                return message.stop
    raise ConnectionError("the kernel hung up")


def dial(address: str, credentials: str | None) -> tuple[grpc.Channel, tuple[tuple[str, str], ...]]:
    """Returns a channel, and the headers of its calls."""
    options = [
        # The name in the certificate. On a unix socket it replaces a default that may be refused.
        ("grpc.default_authority", "fuss-kernel"),
        ("grpc.max_receive_message_length", 1 << 30),
    ]
    if credentials is None:
        return grpc.insecure_channel(address, options), ()
    headers = (("authorization", "Bearer " + Path(credentials, "token").read_text().strip()),)
    certificate = Path(credentials, "certificate.pem")
    if not certificate.exists():
        return grpc.insecure_channel(address, options), headers
    trust = grpc.ssl_channel_credentials(certificate.read_bytes())
    return grpc.secure_channel(address, trust, options), headers


def main() -> int:
    channel, headers = dial(os.environ["FUSS_KERNEL"], os.environ.get("FUSS_CREDENTIALS"))
    attach = channel.stream_stream(
        "/fuss.kernel.v1.Kernel/Attach",
        request_serializer=kernel.FromModule.SerializeToString,
        response_deserializer=kernel.ToModule.FromString,
    )
    outgoing: queue.SimpleQueue[kernel.FromModule | None] = queue.SimpleQueue()
    me = kernel.Register(name=os.environ["FUSS_MODULE"], pid=os.getpid(), host=socket.gethostname())
    outgoing.put(kernel.FromModule(register=me))
    incoming = attach(iter(outgoing.get, None), metadata=headers)
    try:
        stop = take_part(incoming, outgoing.put)
    except grpc.RpcError as error:
        sys.exit(f"no link to the kernel: {error}")
    except Exception:  # noqa: BLE001 (the kernel reports it)
        outgoing.put(kernel.FromModule(failure=kernel.Failure(message=traceback.format_exc())))
        stop = kernel.Stop(failed=True, reason="the kernel has been told of an error")
    # Closes our side. Once the kernel has closed its own, it has read all that we sent.
    outgoing.put(None)
    for _ in incoming:
        pass
    if stop.failed:
        print(stop.reason, file=sys.stderr)
    return int(stop.failed)


if __name__ == "__main__":
    sys.exit(main())
