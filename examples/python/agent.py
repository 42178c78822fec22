"""Q-learning with a linear model, shared by all of her drivers. At first she does not even know that rides pay."""

import random

import ridesim

ALPHA, EPSILON, HALF_LIFE_MINUTES = 0.002, 0.03, 60

weights = [0.0] * 5
previous: dict[int, list[float]] = {}  # by driver: the features of her latest choice
rng = random.Random(1)


def features(option: ridesim.Option) -> list[float]:
    return [1, option["action"] == "go", option["action"] == "take", option["net"] / 100, option["minutes"] / 60]


def value(x: list[float]) -> float:
    return sum(weight * feature for weight, feature in zip(weights, x, strict=True))


def decide(turn: ridesim.Turn, frozen: bool) -> ridesim.Decision:
    options = [features(option) for option in turn["options"]]
    best = max(range(len(options)), key=lambda i: value(options[i]))
    if frozen:
        return best
    if turn["stage"] != "starting":
        future = 0 if turn["stage"] == "ending" else value(options[best])
        x = previous[turn["driver"]]
        error = turn["reward"] + 0.5 ** (turn["minutes"] / HALF_LIFE_MINUTES) * future - value(x)
        weights[:] = [weight + ALPHA * error * feature for weight, feature in zip(weights, x, strict=True)]
    choice = rng.randrange(len(options)) if rng.random() < EPSILON else best
    previous[turn["driver"]] = options[choice]
    probability = EPSILON / len(options) + (1 - EPSILON) * (choice == best)
    return {"option": choice, "probability": probability, "reason": "best" if choice == best else "exploring"}


ridesim.serve(lambda tick: [decide(turn, tick.frozen) for turn in tick.turns])
