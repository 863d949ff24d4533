"""The editor's tooltip for the word under the pointer."""

from html import escape

from corewin_py.redcode.editing.analysis import Analysis, Symbol
from corewin_py.redcode.editing.spans import Span, span_at
from corewin_py.redcode.editing.topics import markup, topic_for
from corewin_py.redcode.rules import Rules

_LONGEST_EQU = 400  # characters shown


def hover_text(
    text: str, line: int, index: int, rules: Rules, analysis: Analysis | None, constants: dict[str, int]
) -> str:
    """HTML for character `index` of a line: its problems, then its value or its help."""
    parts = [
        f"<b>{each.severity.capitalize()}:</b> {escape(each.message)}"
        for each in (analysis.diagnostics if analysis else ())
        if each.line == line and each.column <= index + 1 < each.column + max(each.length, 1)
    ]
    if span := span_at(text, index, rules):
        if analysis and span.kind in ("label", "name") and span.text in analysis.symbols:
            parts.append(_symbol_text(analysis.symbols[span.text], line, analysis))
        else:
            parts.append(_help_text(span, constants))
    return "".join(f"<p>{part}</p>" for part in parts if part)


def _help_text(span: Span, constants: dict[str, int]) -> str:
    topic = topic_for(span.kind, span.text)
    if topic is None:
        return ""
    title = f"{span.text} = {constants[span.text]}" if span.text in constants else topic.title
    return f"<b>{escape(title)}</b><br>{markup(topic.summary)}"


def _symbol_text(symbol: Symbol, line: int, analysis: Analysis) -> str:
    if symbol.kind == "equ":
        value = "" if symbol.value is None else f" = {symbol.value}"
        text = symbol.text[:_LONGEST_EQU] + "…" * (len(symbol.text) > _LONGEST_EQU)
        body = escape(text).replace("\n", "<br>")
        return f"<b>{symbol.name}{value}</b><br>EQU on line {symbol.line}: <code>{body}</code>"
    lines = analysis.warrior.lines if analysis.warrior else ()
    here = ""
    if symbol.value is not None and lines.count(line) == 1:
        here = f" = {symbol.value - lines.index(line)} from here"
    return f"<b>{symbol.name}{here}</b><br>Label on line {symbol.line}, at offset {symbol.value}"
