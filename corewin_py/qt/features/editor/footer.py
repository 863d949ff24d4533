"""The line under the text: counts of instructions and errors, what the warrior is, the caret, and buttons."""

from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from corewin_py.base.wording import counted
from corewin_py.qt.features.editor.page import Page
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import button, restyle
from corewin_py.qt.widgets.plain import ElidedLabel, plain_label, tooltip
from corewin_py.redcode.editing.analysis import Analysis


def summary(analysis: Analysis | None) -> str:
    if analysis is None:
        return ""
    severities = [each.severity for each in analysis.diagnostics]
    counts = {
        "instruction": len(analysis.warrior.instructions) if analysis.warrior else 0,
        "error": severities.count("error"),
        "warning": severities.count("warning"),
    }
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count)


class Footer(QWidget):
    def __init__(self, actions: Actions, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.status = ElidedLabel(role="muted")
        self.description = ElidedLabel(role="muted")
        self.description.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.place = plain_label(role="muted")
        self.place.setToolTip("Line and column")
        reload, add = actions["reload"], actions["add_to_battle"]
        self.reload = button(
            QToolButton(), "Reload due", reload.trigger, f"Core holds an older text. {reload.toolTip()}"
        )
        self.add = button(QToolButton(), "Add to battle", add.trigger, add.toolTip())
        convert = actions["convert_markers"]
        self.convert = button(QToolButton(), "Convert to ;tune", convert.trigger, convert.toolTip())
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 1, 2, 1)
        row.setSpacing(2)
        row.addWidget(self.status)
        row.addWidget(self.description, 1)
        for widget in (self.convert, self.reload, self.add, self.place):
            row.addWidget(widget)
        for name in ("wrap_lines", "show_run_counts", "show_load_file"):
            row.addWidget(option := QToolButton())
            option.setDefaultAction(actions[name])

    def describe(self, page: Page) -> None:
        analysis, cursor = page.buffer.analysis, page.code.textCursor()
        has_errors = bool(analysis and analysis.warrior is None)
        elsewhere = "" if has_errors else page.code.gutter.marks.elsewhere
        self.status.setText("Read-only · " * page.buffer.read_only + (elsewhere or summary(analysis)))
        self.status.setToolTip(tooltip("\n".join(map(str, analysis.diagnostics[:5])) if analysis else ""))
        restyle(self.status, "role", "error" if has_errors or elsewhere else "muted")
        found = None if has_errors or elsewhere else page.buffer.anatomy
        self.description.setText(f"· {found.anatomy.description}" if found else "")
        self.place.setText(f" {page.code.line}:{cursor.positionInBlock() + 1} ")
        can_convert = bool(analysis and analysis.has_markers) and not page.buffer.read_only
        self.convert.setVisible(can_convert)
        self.reload.setVisible(page.reload_due and not can_convert)
        self.add.setVisible(not (page.warriors or page.buffer.read_only or can_convert))
        self._outline(self.reload, "warning")
        self._outline(self.add, "accent")
        self._outline(self.convert, "accent")

    def _outline(self, widget: QToolButton, role: str) -> None:
        colour = self._theme.colour(role).name()
        style = f"color: {colour}; border: 1px solid {colour}; border-radius: 4px; padding: 0 2px"
        sheet = f"QToolButton {{ {style} }}"
        if widget.styleSheet() != sheet:
            widget.setStyleSheet(sheet)
