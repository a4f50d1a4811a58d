import subprocess
import sys
from pathlib import Path

from planner.kitchen.sprites import sprite_folder


def test_the_atlases_are_there():
    for atlas in ("chefs", "objects", "soups", "terrain"):
        assert (sprite_folder() / f"{atlas}.png").read_bytes().startswith(b"\x89PNG")


def test_finding_them_does_not_import_the_package():
    code = "import sys, planner.kitchen.sprites as s; s.sprite_folder(); print(*sys.modules)"
    root = Path(__file__).parents[3]
    assert b"overcooked_ai_py" not in subprocess.check_output([sys.executable, "-c", code], cwd=root)
