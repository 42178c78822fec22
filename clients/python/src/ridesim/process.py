"""A ridesim that this program starts."""

import json
import os
import shutil
import subprocess
import tempfile
import warnings
import weakref
from collections.abc import Mapping
from typing import IO

from ridesim.wire import Wire

Settings = Mapping[str, object]
"""Scenario keys with their values, such as {"prices.commission": 0.2}."""


class Error(Exception):
    """ridesim refused or stopped, for the reason given."""


def arguments(flags: Mapping[str, object], settings: Settings | None) -> list[str]:
    """Spells keywords as flags: requests_per_day=9 is --requests-per-day=9, and None is left out."""
    words = [f"--{name.replace('_', '-')}={_spell(value)}" for name, value in flags.items() if value is not None]
    return words + [f"--set={key}={_spell(value)}" for key, value in (settings or {}).items()]


def _spell(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class Process:
    """A ridesim command that speaks to this program. It ends when closed, dropped or orphaned."""

    def __init__(self, words: list[str]) -> None:
        binary = shutil.which(os.environ.get("RIDESIM", "ridesim"))
        if binary is None:
            raise Error("the ridesim program was not found; put it on PATH, or set RIDESIM to its path")
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 - _stop closes it
        self._child = child = subprocess.Popen(
            [binary, *words, "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._stderr
        )
        self.close = weakref.finalize(self, _stop, child, self._stderr)
        assert child.stdout and child.stdin
        try:
            self.wire = Wire(child.stdout, child.stdin)
        except EOFError:
            raise Error(self._last_words()) from None

    def finish(self) -> None:
        """Waits for a command that has no more ticks, and raises its error if it failed."""
        reason = self._last_words()
        if self._child.returncode != 0:
            raise Error(reason)

    def _last_words(self) -> str:
        """Waits for the exit, passes on any warnings, and returns whatever else went to standard error."""
        self._child.wait()
        self._stderr.seek(0)
        lines = self._stderr.read().decode(errors="replace").splitlines()
        self.close()
        for entry in (json.loads(line) for line in lines if line.startswith('{"level":"warn"')):
            warnings.warn(entry["message"], stacklevel=4)
        text = "\n".join(line.removeprefix("ridesim: ") for line in lines if not line.startswith("{"))
        return text or f"ridesim ended with status {self._child.returncode}"


def _stop(child: subprocess.Popen[bytes], stderr: IO[bytes]) -> None:
    with stderr:
        child.terminate()  # it makes its log's finished days durable first
        child.communicate()
