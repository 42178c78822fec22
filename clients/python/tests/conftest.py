"""The tests use the ridesim on PATH."""

import json
import os
import subprocess

import pytest


@pytest.fixture(autouse=True)
def empty_folder_and_no_process_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


@pytest.fixture
def cli():
    def cli(*words):
        return json.loads(subprocess.run(["ridesim", *words, "--json"], check=True, stdout=subprocess.PIPE).stdout)

    return cli
