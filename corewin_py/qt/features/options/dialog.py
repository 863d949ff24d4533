"""The Options dialog. It applies everything or nothing."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QTabWidget, QVBoxLayout, QWidget

from corewin_py.qt.features.options.draft import Draft, match_entries, read_draft, rule_entries
from corewin_py.qt.features.options.hints import hints
from corewin_py.qt.features.options.map_page import MapPage
from corewin_py.qt.features.options.pages import BattlePages
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.field import named, set_note
from corewin_py.qt.widgets.plain import plain_label

Button = QDialogButtonBox.StandardButton


class OptionsDialog(QDialog):
    def __init__(self, battle: Battle, settings: Settings, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Options")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._battle, self._theme = battle, theme
        self._draft = Draft()
        self.pages = BattlePages(theme, self)
        self._map = MapPage(settings, theme, [warrior.name for warrior in battle.warriors])
        self.tabs = named(QTabWidget(), "tabs", "Options")
        for title, page in {**self.pages.forms, "Map and Colours": self._map}.items():
            self.tabs.addTab(page, title)
        self.message = plain_label(role="muted")
        self.message.setWordWrap(True)
        self.message.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.drop = QCheckBox("&Take the warriors that do not assemble out of the battle")
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        layout = QVBoxLayout(self)
        for widget in (self.tabs, self.message, self.drop, self.buttons):
            layout.addWidget(widget, widget is self.tabs)
        self.setMinimumWidth(116 * self.fontMetrics().averageCharWidth())

        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.pages.edited.connect(self._check)
        self.drop.toggled.connect(self._check)
        self.pages.fill(rule_entries(battle.rules) | match_entries(battle.setup))

    def show_field(self, name: str) -> None:
        """Turn to a field, or to "colours"."""
        if name == "colours":
            self.tabs.setCurrentWidget(self._map)
        for form in self.pages.forms.values():
            if name in form.fields:
                self.tabs.setCurrentWidget(form)
                form.fields[name].setFocus()

    def accept(self) -> None:
        self._check()
        setup = self._draft.setup
        if setup is not None and (setup == self._battle.setup or self._battle.change(**vars(setup))):
            self._map.apply()
            super().accept()

    def _check(self) -> None:
        draft = self._draft = read_draft(self.pages.entries(), self._battle, self.drop.isChecked())
        self.pages.follow(draft.rules)
        notes = hints(draft.rules)
        for index, form in enumerate(self.pages.forms.values()):
            form.show_notes(notes, draft.faults)
            faulty = draft.faults.keys() & form.fields.keys()
            self.tabs.setTabIcon(index, self._theme.icon("mdi6.alert-circle", "error") if faulty else QIcon())
        set_note(self.message, self._verdict(), bool(draft.faults))
        self.drop.setVisible(bool(draft.misfits))
        self.buttons.button(Button.Ok).setEnabled(draft.setup is not None)

    def _verdict(self) -> str:
        draft = self._draft
        for name, fault in draft.faults.items():
            for title, form in self.pages.forms.items():
                if name in form.fields:
                    return f"{form.fields[name].accessibleName()}, on the {title} tab, must change first."
            return fault
        if draft.misfits:
            return f"OK restarts the round without {', '.join(path.name for path in draft.misfits)}."
        restarts = draft.setup is not None and self._battle.restarts(draft.setup)
        return "OK restarts the round. Breakpoints stay." if restarts else ""
