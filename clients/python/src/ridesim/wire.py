"""The agent's end of the protocol: one JSON object to a line, and one reply to each."""

import json
from collections.abc import Iterable, Sequence
from typing import IO, Any, overload

from ridesim.messages import Brief, Decision, Heat, Tick

PROTOCOL = 1


def _plain(value: Any) -> Any:
    """Turns the numbers of NumPy, PyTorch and the like into Python's."""
    if hasattr(value, "item"):
        return value.item()
    raise TypeError(f"a decision is an option's index or a dict, and cannot hold {value!r}")


_encode = json.JSONEncoder(default=_plain).encode


class _Heats(Sequence[Heat]):
    """Heat maps that are decoded when first read. They are most of a small fleet's bytes, and few are read."""

    def __init__(self, maps: list[Heat | bytes]) -> None:
        self.maps = maps

    def __len__(self) -> int:
        return len(self.maps)

    @overload
    def __getitem__(self, index: int) -> Heat: ...
    @overload
    def __getitem__(self, index: slice) -> list[Heat]: ...
    def __getitem__(self, index: int | slice) -> Heat | list[Heat]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        found = self.maps[index]
        heat: Heat = json.loads(found.lstrip(b",") + b"}") if isinstance(found, bytes) else found
        self.maps[index] = heat
        return heat


class Wire:
    """A conversation with the market. Making one reads the brief, or raises EOFError."""

    def __init__(self, messages: IO[bytes], replies: IO[bytes]) -> None:
        self._messages, self._replies = messages, replies
        self._heats = _Heats([])
        self.result: dict[str, Any] = {}
        """What `ridesim run --json` printed after the last tick."""

        brief = json.loads(self._read())
        if not brief:
            raise EOFError("no brief came")
        if brief.get("protocol") != PROTOCOL:
            raise RuntimeError(
                f"ridesim speaks protocol {brief.get('protocol')} and this package speaks {PROTOCOL}; "
                "install both from the same release"
            )
        self.brief: Brief = brief
        self._write("{}")

    def next(self) -> Tick | None:
        """Returns the next tick, or None when there are no more."""
        line = self._read()
        if not line.startswith(b'{"type":"tick"'):
            self.result = json.loads(line)
            return None
        rest, _, heat = line.rpartition(b',"heat":[')  # the last key, whose maps hold no inner braces
        m = json.loads(rest + b"}")
        if maps := heat.split(b"}")[:-2]:
            self._heats = _Heats([*self._heats.maps[: m["heat_from"]], *maps])
        return Tick(self.brief, m["day"], m["date"], m["clock"], m["time"], m["turns"], self._heats)

    def answer(self, decisions: Iterable[Decision]) -> None:
        """Replies to the latest tick."""
        self._write(_encode({"decisions": list(decisions)}))

    def _read(self) -> bytes:
        """Returns the next whole line, or an empty object at the end."""
        line = self._messages.readline()
        return line if line.endswith(b"\n") else b"{}"

    def _write(self, reply: str) -> None:
        try:
            self._replies.write(reply.encode() + b"\n")
            self._replies.flush()
        except BrokenPipeError:
            pass  # the next read finds the end of the conversation
