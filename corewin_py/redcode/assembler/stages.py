"""One run of the assembler's stages: read, expand, resolve, check."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from corewin_py.redcode.assembler.budget import Budget
from corewin_py.redcode.assembler.checker import check
from corewin_py.redcode.assembler.expander import Expansion, expand
from corewin_py.redcode.assembler.file_checks import check_file
from corewin_py.redcode.assembler.markers import Markers
from corewin_py.redcode.assembler.names import Label, Names
from corewin_py.redcode.assembler.portability import text_warnings
from corewin_py.redcode.assembler.reader import Source, read
from corewin_py.redcode.assembler.report import FatalError, Report
from corewin_py.redcode.assembler.resolver import Program, resolve
from corewin_py.redcode.diagnostics import Diagnostic
from corewin_py.redcode.dialect import dialect_of, targets_pmars
from corewin_py.redcode.expressions.tokens import START
from corewin_py.redcode.files import TOO_LARGE, with_line_feeds
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.limits import MAX_TEXT
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior


@dataclass
class Assembly:
    """The results of the stages. After a fatal error, those of the later stages are empty."""

    text: str
    core_size: int
    names: Names
    source: Source = field(default_factory=Source)
    expansion: Expansion = field(default_factory=Expansion)
    program: Program = field(default_factory=Program)

    @property
    def report(self) -> Report:
        return self.names.report

    def warrior(self, path: Path | None, warnings: Sequence[Diagnostic]) -> Warrior:
        """The result of an assembly without errors."""
        code = self.program.code
        labels: dict[int, list[str]] = {}
        for name, label in self.names.labels.items():
            labels.setdefault(label.offset, []).append(name)
        return Warrior(
            name=self.source.name,
            author=self.source.author,
            start=self._start(),
            instructions=tuple(each.instruction for each in code),
            warnings=tuple(warnings),
            pin=self.program.pin,
            source=with_line_feeds(self.text),
            path=path,
            lines=tuple(each.statement.rows.start for each in code),
            labels=tuple(tuple(labels.get(offset, ())) for offset in range(len(code))),
            breaks=tuple(self.expansion.breaks),
            core_size=self.core_size,
            equs=self.names.one_line_equs(),
        )

    def text_warnings(self) -> list[Diagnostic]:
        """What pMARS would not accept in the way that the text is written."""
        if not self.names.targets_pmars:
            return []
        last_row = self.expansion.end_row or self.source.line_at(self.source.end)
        return text_warnings(with_line_feeds(self.text), self.source, last_row)

    def outcome(self) -> tuple[object, ...]:
        """What an edit of the layout must not change: the code, the headers and the number of errors."""
        code, source = [each.instruction for each in self.program.code], self.source
        return code, self._start(), self.program.pin, source.name, source.author, self.report.errors

    def _start(self) -> int:
        if self.program.start is None and self.names.dialect.starts_after_data:
            opcodes = (each.instruction.opcode for each in self.program.code)
            return next((offset for offset, opcode in enumerate(opcodes) if opcode is not Opcode.DAT), 0)
        return self.program.start or 0


def run_stages(
    text: str,
    rules: Rules,
    warriors: int,
    rounds: int,
    *,
    labels: Mapping[str, int] | None = None,
    share: float = 1.0,
    defines: Mapping[str, str] | None = None,
    names_class: Callable[..., Names] = Names,
) -> Assembly:
    """Assemble `text`. Never raises: every error is in the result's report.

    `labels` are offsets defined beforehand, `share` scales down the limits on macro expansion, and `defines`
    replace the text of EQUs.
    """
    dialect, report = dialect_of(rules), Report()
    names = names_class(
        dialect, rules.shape, rules.constants(warriors, rounds), report, Budget(report, share)
    )
    names.labels = {name: Label(START, offset) for name, offset in (labels or {}).items()}
    names.defines, names.targets_pmars = defines or {}, targets_pmars(rules)
    assembly = Assembly(text, rules.core_size, names)
    with suppress(FatalError):
        if len(text) > MAX_TEXT:
            raise report.fatal(START, TOO_LARGE)
        assembly.source = read(text, dialect)
        names.markers = Markers(assembly.source.text, has_vectors=rules.shape is not None)
        assembly.expansion = expand(assembly.source.lines(), names, rules.max_length)
        names.check_defines_were_used()
        assembly.program = resolve(assembly.expansion.statements, names, rules.core_size)
        check(assembly.expansion, assembly.program, rules, dialect, report)
        check_file(assembly.source, assembly.expansion, report)
    return assembly
