"""Two ways to put an agent at the wheel."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Any

from ridesim.messages import Decision, Tick
from ridesim.process import Process, Settings, arguments
from ridesim.wire import Wire

Agent = Callable[[Tick], Iterable[Decision]]
"""A function that returns a decision for each of a tick's turns, in order."""


def run(agent: Agent, *, name: str = "python", settings: Settings | None = None, **flags: object) -> dict[str, Any]:
    """Runs `ridesim run` with the agent in this process, and returns what its --json prints.

    Keywords are the command's flags, such as drivers=200, log="a.ridelog" or resume=True. The agent
    drives the whole fleet unless settings has "adoption", and the log calls her agent:NAME.
    """
    flags = {"policy": f"agent:{name}", "agent": f"{name}=-", **flags}
    with closing(Process(["run", *arguments(flags, settings)])) as process:
        _drive(agent, process.wire)
        process.finish()
        return process.wire.result


def serve(agent: Agent) -> None:
    """Answers the ridesim that started this program through --agent, and returns when its run ends.

    From the call on, whatever this process prints goes to standard error.
    """
    if sys.stdin.isatty():
        command = f"--policy agent:mine --agent 'mine=python {sys.argv[0]}'"
        sys.exit(f"This program is an agent. Start it with: ridesim run {command}")
    with open(os.dup(1), "wb") as replies:
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
        replies.write(b"\n")  # ends any line that was printed in part
        _drive(agent, Wire(sys.stdin.buffer, replies))


def _drive(agent: Agent, wire: Wire) -> None:
    while tick := wire.next():
        wire.answer(agent(tick))
