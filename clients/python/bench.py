"""Times the Python client at a small and a large size, and prints one JSON object.

Seconds are of CPU, for this process and ridesim together, but for those named wall. It needs a Unix.
"""

import argparse
import json
import os
import resource
import tempfile
import time
from collections.abc import Callable

import ridesim
from ridesim.env import MAX_OFFERS, DriverEnv


def timed(work: Callable[[], int]) -> tuple[int, float, float]:
    """Returns the count that work returns, and its CPU and wall seconds. It must end any ridesim that it starts."""

    def cpu() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    cpu_before, wall_before = cpu(), time.perf_counter()
    return work(), cpu() - cpu_before, time.perf_counter() - wall_before


def batch(city: str, drivers: int, days: int) -> dict[str, float]:
    """An agent has the whole fleet, and takes the first offer of each turn. The run is logged."""

    def work() -> int:
        decisions = 0

        def agent(tick: ridesim.Tick) -> list[int]:
            nonlocal decisions
            decisions += len(tick.turns)
            return [next((i for i, o in enumerate(turn["options"]) if "offer" in o), 0) for turn in tick.turns]

        with tempfile.TemporaryDirectory() as folder:
            ridesim.run(agent, city=city, drivers=drivers, days=days, log=os.path.join(folder, "bench.ridelog"))
        return decisions

    decisions, cpu, wall = timed(work)
    return {"drivers": drivers, "decisions_per_second": decisions / cpu, "decisions_per_wall_second": decisions / wall}


def environment(city: str, drivers: int, episodes: int, seeds: int = 5) -> dict[str, float]:
    """She takes the first offer, among greedy drivers. Steps bear the cost of their resets and of the whole fleet."""
    env = DriverEnv(city=city, drivers=drivers)
    first_offer, resetting = len(env.action_masks()) - MAX_OFFERS, 0.0

    def play() -> int:
        nonlocal resetting
        steps = 0
        env.reset(seed=1)
        for _ in range(episodes):
            done = False
            while not done:
                done, steps = env.step(first_offer)[2], steps + 1
            resetting -= time.perf_counter()
            env.reset()
            resetting += time.perf_counter()
        env.close()
        return steps

    def reseed() -> int:
        for seed in range(seeds):
            env.reset(seed=seed)
        env.close()
        return seeds

    steps, cpu, wall = timed(play)
    return {
        "drivers": drivers,
        "steps_per_second": steps / cpu,
        "steps_per_wall_second": steps / wall,
        "reset_wall_seconds": resetting / episodes,
        "seeded_reset_seconds": timed(reseed)[1] / seeds,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--city", default="bengaluru")
    parser.add_argument("--quick", action="store_true", help="one tiny size, only to show that it runs")
    flags = parser.parse_args()
    sizes = [(20, 1, 1)] if flags.quick else [(100, 10, 50), (5000, 1, 10)]
    figures = {
        "batch": [batch(flags.city, drivers, days) for drivers, days, _ in sizes],
        "env": [environment(flags.city, drivers, episodes) for drivers, _, episodes in sizes],
    }
    print(json.dumps(figures))
