"""The warriors that come with the program."""

from importlib import resources
from pathlib import Path


def bundled_paths() -> dict[str, Path]:
    """Each bundled warrior's file by its name (`dwarf`), in order of name."""
    folder = Path(str(resources.files("corewin_py.warriors")))
    return {path.stem: path for path in sorted(folder.glob("*.red"))}


def find_warrior(name: str | Path) -> Path:
    """The file of that name if there is one, or else the bundled warrior; failing both, the path as given."""
    path = Path(name)
    return path if path.is_file() else bundled_paths().get(str(name).lower(), path)
