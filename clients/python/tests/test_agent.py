import json
import os
import shlex
import subprocess
import sys
import typing
from pathlib import Path

import numpy as np
import pytest

import ridesim

SMALL = {"drivers": 20, "days": 2}


def take_last_offer(tick):
    return [len(turn["options"]) - 1 if "offer" in turn["options"][-1] else 0 for turn in tick.turns]


def started_by_ridesim(source, *python_flags):
    Path("mine.py").write_text(source)
    command = shlex.join([sys.executable, *python_flags, "mine.py"])
    words = ["ridesim", "run", "--drivers=20", "--days=2", "--policy=agent:mine", f"--agent=mine={command}", "--json"]
    return subprocess.run(words, capture_output=True, text=True, check=False)


def test_her_rewards_are_the_logs_earnings(cli):
    turns = []

    def agent(tick):
        turns.extend(tick.turns)
        return take_last_offer(tick)

    result = ridesim.run(agent, drivers=20, days=1, settings={"prices.subscription": 25})
    hourly = 60 * sum(turn["reward"] for turn in turns) / sum(turn["minutes"] for turn in turns)
    assert hourly == pytest.approx(result["curve"][0]["net_per_hour"], rel=1e-3)
    assert cli("replay", result["log"])["digest"] == result["digest"]


def test_she_can_drive_part_of_the_fleet_and_is_told_when_to_freeze():
    seen = set()

    def agent(tick):
        seen.update((turn["driver"], tick.day, tick.frozen) for turn in tick.turns)
        return take_last_offer(tick)

    ridesim.run(agent, **SMALL, settings={"adoption": 0.1, "others": "q", "freeze_from_day": 2})
    assert seen == {(1, 1, False), (2, 1, False), (1, 2, True), (2, 2, True)}


def test_numpy_numbers_are_decisions():
    def choices(tick):
        return ({"option": np.int32(i), "probability": np.float32(1)} for i in take_last_offer(tick))

    agents = take_last_offer, choices, lambda tick: np.array(take_last_offer(tick))
    assert len({ridesim.run(agent, **SMALL)["digest"] for agent in agents}) == 1


def test_her_exception_reaches_her_and_the_run_resumes():
    with pytest.raises(ZeroDivisionError):
        ridesim.run(lambda tick: take_last_offer(tick) if tick.day == 1 else 1 / 0, **SMALL, log="a")
    days = set()
    resumed = ridesim.run(lambda tick: days.add(tick.day) or take_last_offer(tick), resume=True, log="a")
    assert days == {2}
    assert resumed["digest"] == ridesim.run(take_last_offer, **SMALL)["digest"]
    assert ridesim.run(take_last_offer, resume=True, log="a")["digest"] == resumed["digest"]


def test_errors_and_warnings_are_ridesims_own(monkeypatch):
    with pytest.raises(ridesim.Error, match=r"^day 1: agent python, driver \d+'s decision at .*99 is illegal"):
        ridesim.run(lambda tick: [99] * len(tick.turns), **SMALL)
    with pytest.raises(ridesim.Error, match="drivers is 0"):
        ridesim.run(take_last_offer, drivers=0)
    with pytest.raises(ridesim.Error, match="unknown flag: --driver"):
        ridesim.run(take_last_offer, driver=5)
    with pytest.warns(UserWarning, match="other homes"):
        subprocess.run(["ridesim", "run", "--drivers=5", "--days=1", "--log=q"], check=True)
        ridesim.run(take_last_offer, seed=2, settings={"adoption": 0.2, "others": "q"}, **{"from": "q"})
    monkeypatch.setenv("RIDESIM", "no-such-program")
    with pytest.raises(ridesim.Error, match="put it on PATH"):
        ridesim.run(take_last_offer)


@pytest.mark.parametrize("python_flags", [[], ["-u"]])
def test_prints_go_to_her_terminal(python_flags):
    done = started_by_ridesim(
        """
import os, ridesim
print({"loading": 1})
print('{"rate": 0.1}')
print("half a line", end="")
def agent(tick):
    print("thinking")
    os.write(1, b"from C\\n")
    return [0] * len(tick.turns)
ridesim.serve(agent)
print("saved")
""",
        *python_flags,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["digest"] == ridesim.run(lambda tick: [0] * len(tick.turns), **SMALL)["digest"]
    for text in "loading", "rate", "half a line", "thinking", "from C", "saved":
        assert text in done.stderr


def test_her_traceback_comes_before_the_error_that_names_her():
    done = started_by_ridesim("import ridesim\nridesim.serve(lambda tick: 1 / 0)")
    traceback, _, error = done.stderr.partition("ridesim: day 1: agent mine, driver ")
    assert done.returncode == 1
    assert 'mine.py", line 2' in traceback and "ZeroDivisionError" in traceback
    assert "exit status 1" in error


def test_ridesim_ends_when_she_is_killed():
    # The named pipe ends only when ridesim, which holds its write end, has gone.
    source = "import os, ridesim\nridesim.run(lambda tick: os.kill(os.getpid(), 9), drivers=20)"
    Path("wrapper").write_text('#!/bin/sh\nexec ridesim "$@" 3>alive\n')
    Path("wrapper").chmod(0o755)
    os.mkfifo("alive")
    with subprocess.Popen([sys.executable, "-c", source], env={**os.environ, "RIDESIM": "./wrapper"}) as her:
        assert Path("alive").read_bytes() == b""
    assert her.returncode == -9


def conforms(value, kind):
    if typing.is_typeddict(kind):
        hints = typing.get_type_hints(kind)
        return kind.__required_keys__ <= value.keys() and all(conforms(v, hints[k]) for k, v in value.items())
    if typing.get_origin(kind) is list:
        return all(conforms(item, *typing.get_args(kind)) for item in value)
    if typing.get_origin(kind) is typing.Literal:
        return value in typing.get_args(kind)
    return isinstance(value, (int, float) if kind is float else kind)


def test_ticks_are_what_was_sent_and_have_the_declared_types(monkeypatch):
    Path("wrapper").write_text('#!/bin/sh\nridesim "$@" | tee sent\n')
    Path("wrapper").chmod(0o755)
    monkeypatch.setenv("RIDESIM", "./wrapper")
    ticks = []
    settings = {"market.surge_cap": 2, "market.rider_cancel_rate": 0.2, "prices.commission": 0.1}
    ridesim.run(lambda tick: ticks.append(tick) or take_last_offer(tick), drivers=4, days=2, settings=settings)

    brief, *sent, _ = map(json.loads, Path("sent").read_text().splitlines())
    del brief["type"], brief["protocol"]
    assert conforms(brief, ridesim.Brief)
    heats = []
    for tick, message in zip(ticks, sent, strict=True):
        heats[message["heat_from"] :] = message["heat"]
        assert (tick.turns, tick.heat, len(tick.heats)) == (message["turns"], heats[-1], len(heats))
        assert conforms(tick.turns, list[ridesim.Turn]) and conforms(tick.heat, ridesim.Heat)
    assert list(ticks[-1].heats) == heats and ticks[-1].heats[-3:] == heats[-3:]
