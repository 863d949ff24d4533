"""How a warrior died, with links to the moments that decided it."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPlainTextEdit, QPushButton

from corewin_py.debug.provenance import PostMortem
from corewin_py.debug.text import Phrases
from corewin_py.qt.features.inspector.pane import Pane
from corewin_py.qt.runtime.engine import Engine, Snapshot
from corewin_py.qt.state.moment import Moment
from corewin_py.qt.state.selection import Selection

_LINKS = {
    "fatal_write": ("Fatal write", "Go to the moment when the instruction that killed it was written"),
    "death": ("Death", "Go to just before its last process died"),
    "contact": ("First contact", "Go to the first time that one warrior touched another"),
}
_EMPTY = "When a warrior dies, this says what killed it, and who wrote that, when and from which line."


class PostMortemPane(Pane):
    """A report stays while one goes back through the round, until an edit changes what lies ahead."""

    def __init__(self, engine: Engine, selection: Selection) -> None:
        super().__init__()
        self._engine, self._selection = engine, selection
        self.report: PostMortem | None = None
        self._round: object = None
        self._asked: int | None = None
        self._dead: list[int] = []
        self._moments: dict[str, Moment] = {}
        self.text = QPlainTextEdit(readOnly=True, placeholderText=_EMPTY)
        self.text.setAccessibleName("Post-mortem")
        self.text.setMinimumSize(40, 20)
        self.body.addWidget(self.text)  # first, so that Tab goes from the report to its links
        self.warriors = QComboBox()
        self.warriors.setAccessibleName("Dead warrior")
        self.warriors.setMaximumWidth(140)
        self.warriors.hide()
        self.warriors.activated.connect(lambda index: selection.select_warrior(self._dead[index]))
        row = QHBoxLayout()
        self.body.addLayout(row)
        row.addWidget(self.warriors)
        self.links = {name: QPushButton(words[0], flat=True) for name, words in _LINKS.items()}
        for name, link in self.links.items():
            row.addWidget(link)
            link.setToolTip(_LINKS[name][1])
            link.clicked.connect(partial(self._visit, name))
        self._show(None)

    def invalidate(self) -> None:
        """The round may have been edited and replayed while nobody was looking."""
        self._asked = None

    def follow(self, snapshot: Snapshot) -> None:
        status, report = snapshot.status, self.report
        dead = [index for index, warrior in enumerate(status.warriors) if not warrior.processes]
        this_round = (snapshot.match, status.round)
        outlived = report and (
            status.furthest < report.step or (status.steps >= report.step and report.warrior not in dead)
        )
        if this_round != self._round or outlived:
            self._round, self._asked = this_round, None
            self._show(None)
        warrior = self._selection.warrior if self._selection.warrior in dead else next(iter(dead), None)
        if self.report and self.report.warrior not in dead and warrior != self._selection.warrior:
            warrior = None
        self._offer(dead, warrior, Phrases(status))
        if warrior is None:
            self._asked = None
        elif warrior != self._asked and not snapshot.running:
            self._asked = warrior
            take = partial(self._take, this_round, Phrases(status).warrior(warrior))
            self._engine.ask(
                lambda debugger: debugger.post_mortem(warrior), take, lambda _: self.stale.emit()
            )

    def _offer(self, dead: list[int], chosen: int | None, phrases: Phrases) -> None:
        if dead != self._dead:
            self._dead = dead
            self.warriors.clear()
            self.warriors.addItems([phrases.warrior(index) for index in dead])
            self.warriors.setVisible(len(dead) > 1)
        self.warriors.setCurrentIndex(-1 if chosen is None else dead.index(chosen))

    def _take(self, this_round: object, name: str, report: PostMortem | None) -> None:
        if this_round == self._round:
            self._show(report, name)

    def _show(self, report: PostMortem | None, name: str = "") -> None:
        self.report = report
        self._moments = _moments(report) if report else {}
        self.heading.setText(f"Why {name} died" if report else "Post-mortem")
        self.text.setPlainText("\n".join(report.sentences) if report else "")
        for link_name, link in self.links.items():
            link.setVisible(link_name in self._moments)
            link.setEnabled(link_name in self._moments)

    def _visit(self, name: str) -> None:
        self._moments[name].visit(self._engine, self._selection)


def _moments(report: PostMortem) -> dict[str, Moment]:
    moments = {"death": Moment(report.step - 1, report.address)}
    if (write := report.fatal_write) is not None and write.writer is not None:
        moments["fatal_write"] = Moment(write.step, report.address, by_line=write.source)
    if report.first_contact is not None:
        moments["contact"] = Moment(report.first_contact.steps)
    return moments
