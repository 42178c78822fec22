"""Drive ridesim from Python.

An agent is a function from a `Tick` to one decision for each of its turns. `run` starts ridesim
for her, and `serve` answers a ridesim that started her. `ridesim.env` has a Gymnasium environment.
"""

from ridesim.agent import Agent, run, serve
from ridesim.messages import Brief, Choice, Decision, Heat, Option, Tick, Turn
from ridesim.process import Error

__all__ = ["Agent", "Brief", "Choice", "Decision", "Error", "Heat", "Option", "Tick", "Turn", "run", "serve"]
