"""A Gymnasium environment: one driver among a built-in fleet. Importing this registers ridesim/Driver-v0."""

from datetime import date
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ridesim.messages import Tick
from ridesim.process import Error, Process, Settings, arguments

MAX_OFFERS = 7
"""The most offers that a turn can bring. They are the last actions."""

COLUMNS = ("net", "minutes", "km", "requests", "free")
"""What a row of the observation's "options" holds. The last two are the heat map's counts where it leads."""

_DAYS = 100_000  # the most that one world runs for
_BOUND = 1e9  # beyond any figure that the market counts; Gymnasium asks for finite bounds

Observation = dict[str, Any]
Info = dict[str, Any]


class DriverEnv(gymnasium.Env[Observation, np.int64]):
    """An episode is one shift, and a step is one decision, which lasts info["minutes"].

    Keywords are the flags of `ridesim episodes`, such as drivers=200 or scenario="monsoon". The
    rest of the fleet follows the setting "others".

    Action 0 waits. The next are the moves from her zone, and the last seven take offers.
    """

    tick: Tick
    """What the latest observation was made from."""

    def __init__(self, settings: Settings | None = None, render_mode: None = None, **flags: object) -> None:
        if taken := sorted(flags.keys() & {"seed", "log", "days"}):
            raise TypeError(f"{taken[0]} is not for the constructor: use reset(seed=..., options={{'log': ...}})")
        self._arguments = arguments(flags, settings)
        self._world: Process | None = None
        self._logged = self._on_shift = False
        self._options: dict[int, int] = {}  # from each legal action to the index of the turn's option

        probe = Process(["episodes", *self._arguments])
        probe.close()
        zones = probe.wire.brief["zones"]
        self._first_offer = 1 + max(len(zone["moves"]) for zone in zones)
        self._actions = actions = self._first_offer + MAX_OFFERS
        self.action_space = spaces.Discrete(actions)
        self.observation_space = spaces.Dict(
            zone=spaces.Discrete(len(zones)),
            home=spaces.Discrete(len(zones)),
            weekday=spaces.Discrete(7),
            hour=spaces.Box(0, 24, (1,)),
            minutes_left=spaces.Box(0, 24 * 60, (1,)),
            options=spaces.Box(-_BOUND, _BOUND, (actions, len(COLUMNS))),
            to=spaces.MultiDiscrete([len(zones)] * actions),
            action_mask=spaces.MultiBinary(actions),
        )

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        """Starts her next day's shift, or with a seed, day 1 in the world of that seed.

        options={"log": path} starts a new world too, and logs it. She waits out a shift that is left unfinished.
        """
        super().reset(seed=seed)
        log = (options or {}).get("log")
        if seed is not None or log is not None or self._world is None or self.tick.day == _DAYS:
            self.close()
            seed = int(self.np_random.integers(2**63)) if seed is None else seed
            self._world = Process(
                ["episodes", *self._arguments, *arguments({"log": log}, {"seed": seed, "days": _DAYS})]
            )
            self._logged = log is not None
        while self._on_shift:
            self._decide(0)
        self._hear()
        return self._observe(illegal=False)

    def step(self, action: int | np.int64) -> tuple[Observation, float, bool, bool, Info]:
        """Takes an action. One that is masked out waits instead, and sets info["illegal"].

        The end of the shift is terminal, and its reward bears the drive home. Nothing here truncates.
        """
        if not self._on_shift:
            raise gymnasium.error.ResetNeeded("she is not on a shift; call reset")
        if not self.action_space.contains(action):
            raise ValueError(f"the action is {action!r}, and must be an integer from 0 to {self._actions - 1}")
        option = self._options.get(int(action))
        self._decide(option or 0)
        observation, info = self._observe(illegal=option is None)
        return observation, float(self.tick.turns[0]["reward"]), not self._on_shift, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns which actions are legal now."""
        mask = np.zeros(self._actions, np.bool_)
        mask[list(self._options)] = True
        return mask

    def close(self) -> None:
        """Ends the world. Its log, if it has one, keeps every shift that she finished."""
        world, self._world = self._world, None
        if world is not None:
            if self._logged and not self._on_shift:
                world.wire.next()  # a day is logged once the whole fleet is home
            world.close()
        self._on_shift = False

    def _decide(self, option: int) -> None:
        assert self._world
        self._world.wire.answer([option])
        self._hear()

    def _hear(self) -> None:
        # If the wait fails or is interrupted, the world is dropped, and the next reset starts another.
        world, self._world, self._on_shift = self._world, None, False
        assert world
        tick = world.wire.next()
        if tick is None:
            world.finish()
            raise Error("ridesim ran out of days")
        self._world, self.tick, self._on_shift = world, tick, tick.turns[0]["stage"] != "ending"
        if not self._on_shift:
            world.wire.answer([0])  # she rests, and the fleet goes on to her next shift meanwhile

    def _observe(self, illegal: bool) -> tuple[Observation, Info]:
        tick, turn, heat = self.tick, self.tick.turns[0], self.tick.heat
        rows = np.zeros((self._actions, len(COLUMNS)), np.float32)
        to = np.full(self._actions, turn["zone"], np.int64)
        self._options, offers = {}, 0
        for index, option in enumerate(turn["options"]):
            action, zone = index, option["to"]
            if option["action"] == "take":
                action, offers = self._first_offer + offers, offers + 1
            self._options[action], to[action] = index, zone
            rows[action] = option["net"], option["minutes"], option["km"], heat["requests"][zone], heat["free"][zone]
        mask = self.action_masks().astype(np.int8)
        observation = {
            "zone": np.int64(turn["zone"]),
            "home": np.int64(turn["home"]),
            "weekday": np.int64(date.fromisoformat(tick.date).weekday()),
            "hour": np.array([(4 + tick.time / 3600) % 24], np.float32),
            "minutes_left": np.array([max(turn["minutes_left"], 0)], np.float32),
            "options": rows,
            "to": to,
            "action_mask": mask,
        }
        return observation, {
            "action_mask": mask.copy(),
            "minutes": float(turn["minutes"]),
            "result": turn["last"]["result"],
            "illegal": illegal,
            "day": tick.day,
        }


gymnasium.register("ridesim/Driver-v0", entry_point="ridesim.env:DriverEnv")
