"""The Options dialog. It applies everything or nothing."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QTabWidget, QVBoxLayout, QWidget

from corewin_py.qt.features.options.draft import (
    Draft,
    check_warriors,
    match_entries,
    read_draft,
    rule_entries,
)
from corewin_py.qt.features.options.hints import hints
from corewin_py.qt.features.options.map_page import MapPage
from corewin_py.qt.features.options.pages import BattlePages
from corewin_py.qt.runtime.jobs import Jobs
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.field import named, set_note
from corewin_py.qt.widgets.plain import plain_label

Button = QDialogButtonBox.StandardButton


class OptionsDialog(QDialog):
    """Checks the fields as they are typed, and enables OK only for a battle that can be loaded."""

    def __init__(self, battle: Battle, jobs: Jobs, settings: Settings, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Options")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._battle, self._jobs, self._theme = battle, jobs, theme
        self._job_key = object()
        self._accept_when_checked = False
        self._draft = Draft()
        self.pages = BattlePages(theme, self)
        self._map = MapPage(settings, theme, [warrior.name for warrior in battle.warriors])
        self.tabs = named(QTabWidget(), "tabs", "Options")
        for title, page in {**self.pages.forms, "Map and Colours": self._map}.items():
            self.tabs.addTab(page, title)
        self.message = plain_label(role="muted")
        self.message.setWordWrap(True)
        self.message.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.drop = QCheckBox("Remove &the warriors that do not assemble from the battle")
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        layout = QVBoxLayout(self)
        for widget in (self.tabs, self.message, self.drop, self.buttons):
            layout.addWidget(widget, widget is self.tabs)
        self.setMinimumWidth(116 * self.fontMetrics().averageCharWidth())

        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.pages.edited.connect(self._check)
        self.drop.toggled.connect(self._check)
        self.tabs.currentChanged.connect(lambda: self._show(self._draft))
        self.pages.fill(rule_entries(battle.own.match.rules) | match_entries(battle.own.setup))

    @property
    def checking(self) -> bool:
        return self._jobs.busy(self._job_key)

    def show_field(self, name: str) -> None:
        """Show and focus a field, or for "colours" show the last tab."""
        if name == "colours":
            self.tabs.setCurrentWidget(self._map)
        for form in self.pages.forms.values():
            if name in form.fields:
                self.tabs.setCurrentWidget(form)
                form.fields[name].setFocus()

    def accept(self) -> None:
        self._accept_when_checked = self.checking
        setup = self._draft.setup
        if self.checking or setup is None:
            return
        if setup == self._battle.own.setup or self._battle.change(**vars(setup)):
            self._map.apply()
            super().accept()

    def done(self, result: int) -> None:
        self._jobs.discard(self._job_key)
        super().done(result)

    def _check(self) -> None:
        """Check the fields at once, and the warriors in the background."""
        entries, present, drop = self.pages.entries(), self._battle.own.setup, self.drop.isChecked()
        draft = read_draft(entries, present)
        self._accept_when_checked = False
        self._jobs.discard(self._job_key)
        if draft.setup not in (None, present):
            builder = self._battle.builder()
            self._jobs.start(
                lambda job: check_warriors(entries, present, builder, drop), self._show, key=self._job_key
            )
        self._show(draft)

    def _show(self, draft: Draft) -> None:
        self._draft = draft
        self.pages.follow(draft.rules)
        notes = hints(draft.rules)
        for index, form in enumerate(self.pages.forms.values()):
            form.show_notes(notes, draft.errors)
            invalid = draft.errors.keys() & form.fields.keys()
            self.tabs.setTabIcon(
                index, self._theme.icon("mdi6.alert-circle", "error") if invalid else QIcon()
            )
        self.buttons.button(Button.Ok).setEnabled(draft.setup is not None)
        if not self.checking:  # Otherwise these would flicker with every key.
            set_note(self.message, self._summary(), bool(draft.errors))
            self.drop.setVisible(bool(draft.misfits))
        if self._accept_when_checked:
            self.accept()

    def _summary(self) -> str:
        draft = self._draft
        for name, error in draft.errors.items():
            for title, form in self.pages.forms.items():
                if name in form.fields:
                    where = "" if form is self.tabs.currentWidget() else f" on the {title} tab"
                    return f"Fix {form.fields[name].accessibleName()}{where} first."
            return error
        if draft.misfits:
            return f"OK restarts the round without {', '.join(path.name for path in draft.misfits)}."
        restarts = draft.setup is not None and self._battle.restarts(draft.setup)
        return "OK restarts the round. Breakpoints stay." if restarts else ""
