import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[3] / "docs" / "agents.md"


def test_the_manuals_python_runs(cli):
    for source in re.findall(r"(?ms)^```python\n(.*?)^```$", PAGE.read_text(encoding="utf-8")):
        subprocess.run([sys.executable, "-W", "error", "-c", source], check=True)
    assert cli("replay", "mine.ridelog")["complete"]
    assert cli("shift", "episodes.ridelog", "--driver=1", "--day=1")["decisions"]
