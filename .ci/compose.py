"""Plays the part of Docker Compose with local processes. Run it through .ci/compose.

Commands are those of the file, but that each address becomes a free port on
loopback, and each container's folder a temporary one.
"""

import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

WORK = Path(sys.argv[1])
SERVICES: dict[str, Any] = json.loads((WORK / "compose.json").read_text())["services"]
DOCKERFILE = Path("Dockerfile").read_text()
AGENT = Path("examples/javascript/agent.js").resolve()


def free_port() -> str:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


PORTS = {port: free_port() for port in ("4222", "8222", "8080")}


def local(word: str) -> str:
    word = re.sub("|".join(PORTS), lambda port: PORTS[port[0]], word)
    word = word.replace("//nats:", "//127.0.0.1:").replace("0.0.0.0", "127.0.0.1")
    return word.replace("/tmp/nats", str(WORK / "nats")).replace("$$", "$")


ENV = {name: value for name, value in os.environ.items() if not name.startswith("NATS_")}
ENV |= {name: local(value) for name, value in SERVICES["run"]["environment"].items()}


def command(name: str) -> list[str]:
    service = SERVICES[name]
    if "image" in service:
        return [*map(local, service["command"]), "--addr", "127.0.0.1"]
    entrypoint = service.get("entrypoint") or json.loads(re.findall(r"\nENTRYPOINT (.*)", DOCKERFILE)[0])
    return [local(word) for word in entrypoint + service["command"]]


def folder(name: str) -> Path:
    """Returns the service's working folder: its volume, if it has one."""
    volumes = SERVICES[name].get("volumes", [])
    assert all(f"\nWORKDIR {volume['target']}\n" in DOCKERFILE for volume in volumes)
    path = WORK / str(volumes[0]["source"] if volumes else name)
    path.mkdir(exist_ok=True)
    return path


def start(stack: ExitStack, words: list[str], cwd: Path, log: str) -> Path:
    """Starts a process that ends with the stack, and returns the file of its output."""
    output = stack.enter_context((WORK / log).open("w"))
    process = stack.enter_context(subprocess.Popen(words, cwd=cwd, env=ENV, stdout=output, stderr=output))
    stack.callback(process.terminate)
    return WORK / log


def result(words: list[str], cwd: Path = WORK) -> Any:
    return json.loads(subprocess.check_output([*words, "--json"], cwd=cwd, env=ENV, timeout=120))


def wait_for(what: str, ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 30
    while not ready():
        assert time.monotonic() < deadline, f"{what} did not come up"
        time.sleep(0.1)


def check_file() -> None:
    assert re.search(r"\nUSER [1-9]", DOCKERFILE), "the image runs as root"
    for name, service in SERVICES.items():
        assert re.match("[1-9]", service["user"]), f"{name} runs as root"
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", [])), f"{name} is exposed"
        assert "image" in service or service["environment"] == SERVICES["run"]["environment"]
    assert not {"ports", "container_name", "volumes"} & SERVICES["worker"].keys(), "workers cannot scale"
    series = re.findall(r"nats:([\d.]+)-alpine", SERVICES["nats"]["image"])[0]
    assert f"v{series}." in subprocess.check_output(["nats-server", "-v"], text=True), "the image is another release"


def check_stack(stack: ExitStack) -> None:
    start(stack, command("nats"), folder("nats"), "nats.log")
    health = [local(word) for word in SERVICES["nats"]["healthcheck"]["test"][1:]]
    wait_for("nats", lambda: subprocess.call(health) == 0)
    replicas = SERVICES["worker"]["deploy"]["replicas"]
    workers = [start(stack, command("worker"), folder("worker"), f"worker{i}.log") for i in range(replicas)]
    wait_for("a worker", lambda: all("waiting for work" in log.read_text() for log in workers))

    digest = result(command("run"), folder("run"))["digest"]
    assert all("hosting a shard" in log.read_text() for log in workers), "a worker was left out"
    assert digest == result(["ridesim", "run", "--drivers", "200", "--days", "3"])["digest"], "the embedded run differs"
    assert digest == result(command("run"), folder("run"))["digest"], "a second start differs"

    web = start(stack, command("web"), folder("web"), "web.log")
    wait_for("web", lambda: "Serving" in web.read_text())
    with urllib.request.urlopen(local("http://127.0.0.1:8080/api/run")) as page:
        assert "Bengaluru" in page.read().decode()

    compare = ["ridesim", "compare", "q", "--drivers", "50", "--train-days", "2", "--test-days", "1"]
    assert result([*compare, "--workers", "all"]) == result(compare), "compare on workers differs"


def check_agent(stack: ExitStack) -> None:
    start(stack, ["node", str(AGENT)], WORK, "agent.log")
    run = ["ridesim", "run", "--drivers", "40", "--days", "2", "--nats", ENV["NATS_URL"]]
    ours = result([*run, "--policy", "agent:js", "--set", "adoption=0.5", "--workers", "1", "--log", "js.ridelog"])
    assert result(["ridesim", "replay", "js.ridelog"])["digest"] == ours["digest"]
    alone, aimless = (result([*run, "--policy", policy])["curve"][-1] for policy in ("agent:js", "random"))
    assert alone["net_per_hour"] > aimless["net_per_hour"], "the agent earns no more than random driving"


check_file()
with ExitStack() as processes:
    check_stack(processes)
    check_agent(processes)
print("compose: the file is valid, and its commands give the embedded run's digest")
