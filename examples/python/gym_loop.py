"""One driver among 200, through Gymnasium: a week of random actions, then the same week of taking the best offer."""

import gymnasium
import numpy as np

from ridesim.env import Observation

env = gymnasium.make("ridesim/Driver-v0", drivers=200)


def at_random(observation: Observation) -> int:
    return int(env.action_space.sample(observation["action_mask"]))


def best_offer(observation: Observation) -> int:
    """Waiting pays nothing and moves cost money, so she waits unless an offer pays."""
    net, minutes = observation["options"][:, 0], observation["options"][:, 1]
    return int(np.argmax(np.where(observation["action_mask"], net / np.maximum(minutes, 1), -np.inf)))


env.action_space.seed(1)
for policy in at_random, best_offer:
    earned = worked = 0.0
    for day in range(7):
        observation, info = env.reset(seed=1 if day == 0 else None)
        terminated = truncated = False
        while not (terminated or truncated):
            observation, reward, terminated, truncated, info = env.step(policy(observation))
            earned, worked = earned + float(reward), worked + info["minutes"]
    print(f"{policy.__name__}: {60 * earned / worked:.0f} an hour")
env.close()
