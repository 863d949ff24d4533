"""The next instruction, in plain words."""

from functools import partial

from corewin_py.debug.text import Phrases
from corewin_py.debug.views import Preview
from corewin_py.qt.features.inspector.pane import Pane, Prose
from corewin_py.qt.state.selection import Selection


class NextStepPane(Pane):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._preview: Preview | None = None
        self.text = Prose("The next instruction", "What the next instruction will do appears here.")
        self.body.addWidget(self.text)
        self._links = {}
        for operand in "AB":
            link = self.add_link(
                f"{operand.lower()}_target", f"{operand}-target", f"Select the {operand}-target"
            )
            link.clicked.connect(partial(self._show_target, operand))
            self._links[operand] = link

    def show_step(self, phrases: Phrases, preview: Preview | None, sentences: tuple[str, ...]) -> None:
        self._preview = preview
        self.heading.setText(f"Next: {phrases.warrior(preview.warrior)}" if preview else "Next instruction")
        self.text.say("\n".join(sentences) or "The round is over." * (phrases.status.outcome is not None))
        for link in self._links.values():
            link.setVisible(preview is not None)

    def _show_target(self, operand: str) -> None:
        if self._preview is not None:
            address = self._preview.a_target if operand == "A" else self._preview.b_target
            self._selection.select(address)
            self._selection.show_address.emit(address)
