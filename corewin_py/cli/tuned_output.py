"""The file that `corewin optimise --output` writes."""

from pathlib import Path

from corewin_py.base.files import check_replaceable, replace_file
from corewin_py.redcode.collection import find_one
from corewin_py.redcode.files import decode
from corewin_py.redcode.tunable.changes import apply_changes
from corewin_py.tuning.optimiser.verdict import Verdict

_BOM = "\ufeff"


class TunedOutput:
    """Made before the search, so that a file that cannot be written raises OSError at once."""

    def __init__(self, path: Path, warrior: Path) -> None:
        check_replaceable(path)
        found = find_one(warrior)
        self._path, self._source = path, found.data or found.path.read_bytes()
        self._before = self._read()

    def write(self, verdict: Verdict) -> list[str]:
        """Write the source with the verdict's changes, and return any warnings. Raises OSError.

        If the file has been saved during the search, the changes are made in what was saved.
        """
        saved = now if (now := self._read()) != self._before else None
        data = saved or self._source
        encoding = decode(data).encoding
        text = data.decode(encoding)
        bom = _BOM * text.startswith(_BOM)
        text, missed = apply_changes(verdict.problem.original.source, verdict.changes, text.removeprefix(bom))
        replace_file(self._path, (bom + text).encode(encoding, "replace"))
        warning = f"{self._path} was saved during the search. Your edits are kept, but were not scored"
        return [warning] * bool(saved) + [
            f"what was line {change.line} is left as you saved it, and not changed to '{change.summary()}'"
            for change in missed
        ]

    def _read(self) -> bytes | None:
        return self._path.read_bytes() if self._path.is_file() else None
