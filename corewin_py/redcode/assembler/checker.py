"""Stage four: checks the program against what the dialect and the rules allow."""

from corewin_py.redcode.assembler.expander import Expansion
from corewin_py.redcode.assembler.report import Report
from corewin_py.redcode.assembler.resolver import Program, Resolved
from corewin_py.redcode.dialect import Dialect
from corewin_py.redcode.expressions.tokens import START
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.rules import Rules


def check(expansion: Expansion, program: Program, rules: Rules, dialect: Dialect, report: Report) -> None:
    for statement in expansion.statements:
        name = statement.word.text.upper()
        report.rows = statement.rows
        if statement.offset == rules.max_length:
            report.rules_error(
                statement.word,
                f"the warrior has {expansion.length:,} instructions; the limit is {rules.max_length:,}",
                f"shorten it, or raise the length limit (-l {expansion.length})",
            )
        if statement.offset is None and name in dialect.refused:
            report.rules_error(statement.word, f"{dialect.title} has no {name}")
    for resolved in program.code:
        report.rows = resolved.statement.rows
        _check_instruction(resolved, rules, dialect, report)
    report.rows = None
    if not expansion.length and not report.errors:
        report.error(START, "the warrior has no instructions")
    elif program.start_word and (program.start or 0) >= expansion.length:
        report.warning(program.start_word, "this start is outside the warrior")


def _check_instruction(resolved: Resolved, rules: Rules, dialect: Dialect, report: Report) -> None:
    word, opcode = resolved.statement.word, resolved.instruction.opcode
    name = word.text.upper()
    if name in dialect.refused:
        report.rules_error(word, f"{dialect.title} has no {name}")
    elif name in dialect.no_effect:
        report.warning(word, f"{name} has no effect, and is assembled as NOP")
    elif opcode in (Opcode.LDP, Opcode.STP) and not rules.pspace_size:
        report.rules_error(
            word, f"{name} needs P-space, and these rules have none", "give P-space a size (-S)"
        )
    if not dialect.refused:
        return
    if resolved.dot and "." in dialect.refused:
        report.rules_error(resolved.dot, f"{dialect.title} has no modifiers")
    for field, operand, allowed in zip("AB", (resolved.a, resolved.b), dialect.modes(opcode), strict=True):
        symbol = operand.mode.symbol
        if symbol in dialect.refused:
            report.rules_error(operand.place, f"{dialect.title} has no '{symbol}' mode")
        elif symbol not in allowed:
            report.rules_error(
                operand.place,
                f"in {dialect.title}, the {field}-mode of {name} must be one of {' '.join(allowed)}",
            )
