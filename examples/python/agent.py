"""An agent whose drivers learn together how long each zone keeps them waiting, and what a minute is worth."""

from collections import defaultdict

import ridesim

# By zone and part of the day: minutes spent waiting, and rides won. She starts from a guess of one in ten minutes.
waited: defaultdict[tuple[int, int], float] = defaultdict(lambda: 10)
won: defaultdict[tuple[int, int], float] = defaultdict(lambda: 1)
earned, worked = 0.0, 60.0
last_place: dict[int, tuple[int, int]] = {}


def decide(tick: ridesim.Tick, turn: ridesim.Turn) -> int:
    global earned, worked
    part = tick.time // (4 * 3600)
    if turn["stage"] != "starting" and not tick.frozen:
        earned, worked = earned + turn["reward"], worked + turn["minutes"]
        if turn["last"]["result"] == "rode":
            won[last_place[turn["driver"]]] += 1
        elif turn["last"]["result"] in ("waited", "lost") and turn["stage"] != "ending":
            waited[last_place[turn["driver"]]] += turn["minutes"]
    last_place[turn["driver"]] = turn["zone"], part

    def worth(option: ridesim.Option) -> float:
        """The option's money, less that of the time until the ride after it."""
        place = option["to"], part
        return option["net"] - earned / worked * (option["minutes"] + waited[place] / won[place])

    values = [worth(option) for option in turn["options"]]
    return values.index(max(values))


ridesim.serve(lambda tick: [decide(tick, turn) for turn in tick.turns])
