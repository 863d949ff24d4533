"""One run of the optimiser: the search, within its budget, and then the final scoring."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import harmonic_mean

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import counted
from corewin_py.mars.cancel import Cancel
from corewin_py.matches.control import Progress, Stage
from corewin_py.matches.executor import Executor
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.tournament.journal import JournalError
from corewin_py.tuning.optimiser import journal
from corewin_py.tuning.optimiser.edits.moves import Moves
from corewin_py.tuning.optimiser.edits.screening import Screen
from corewin_py.tuning.optimiser.edits.search import EditSearch, EditState
from corewin_py.tuning.optimiser.heats import HeatPlayer
from corewin_py.tuning.optimiser.model import Candidate, Entry
from corewin_py.tuning.optimiser.problem import Problem
from corewin_py.tuning.optimiser.search import Search, SearchState
from corewin_py.tuning.optimiser.space import Values
from corewin_py.tuning.optimiser.verdict import Verdict, judge

_SAVE_SECONDS, _TICK_SECONDS = 5.0, 0.1
# The blocks that a search by time allows itself before it knows its speed.
_FIRST_BLOCKS = 8
_LONGEST_HISTORY = 2000


class _Interrupted(Exception):
    """The search was stopped, or ran out of time, while it looked for valid candidates."""


class Optimiser:
    """Call `run` once. Any thread may call `stop`, and may pause or cancel the executor's control.

    With a `journal_path`, the search resumes from that file, and saves itself there every few seconds. If
    that fails, as on a full disk, the search goes on, and `journal_error` says why until a save succeeds.
    """

    def __init__(self, problem: Problem, journal_path: Path | None = None) -> None:
        self.problem, self._journal_path = problem, journal_path
        saved = journal.load(journal_path, problem) if journal_path else None
        state = EditState(problem.start) if problem.editable else SearchState()
        self._saved = saved or journal.SavedSearch(state)
        self._search = self._new_search(self._saved.state)
        self.journal_error: JournalError | None = None
        self._block_rounds = sum(problem.block)
        self._rounds_in_heat, self._last_tick = 0, 0.0
        self._on_choosing: Callable[[], None] = lambda: None
        self._cancel = Cancel()
        self.stopped = False
        self.searching = True  # until the search ends or is told to stop

    def stop(self) -> None:
        """End the search early. The best candidate so far still gets its final scoring."""
        self.stopped, self.searching = True, False

    def run(self, executor: Executor) -> Verdict:
        """Search, and score the winner. The control's `on_progress` may read the results."""
        return judge(self.problem, self.search(executor), executor)

    @property
    def state(self) -> SearchState | EditState:
        return self._search.state

    def progress(self) -> Progress:
        """How far the search is. With a budget of time, the total is an estimate."""
        budget, seconds = self.problem.budget, self._saved.seconds
        rounds = self.state.blocks * self._block_rounds + self._rounds_in_heat
        share = min(rounds / budget.rounds if budget.rounds else seconds / (budget.seconds or 1), 1.0)
        left = seconds * (1 - share) / share if share and seconds > 1 else None
        return Progress(Stage.SEARCHING, rounds, round(rounds / share) if share else 0, seconds, left)

    def summary(self) -> str:
        broken = (
            "die alone or do not assemble" if self.problem.editable else "do not assemble or fail an ;assert"
        )
        skipped = f", and {self.state.skipped:,} skipped that {broken}"
        tried = (
            f"{counted(self.state.tried, 'candidate')} tried in {counted(self.progress().played, 'round')}"
        )
        return tried + skipped * bool(self.state.skipped)

    def leaders(self, count: int) -> list[Entry]:
        """The best candidates so far, best first."""
        return [self._entry(each) for each in self._search.leaders[:count]]

    def candidates(self, most: int) -> list[Entry]:
        """An even sample of the candidates that have played. A search for edits keeps none."""
        every = list(self.state.candidates.values()) if isinstance(self.state, SearchState) else []
        return [self._entry(each) for each in every[:: len(every) // most + 1]]

    def history(self) -> list[tuple[int, Entry]]:
        """The leader after each heat, with the rounds played until then."""
        return list(self._saved.history)

    def search(self, executor: Executor) -> Values:
        """The first half of `run`: search until the budget is spent, and return the best values."""

        def count_rounds(rounds: int) -> None:
            now = time.monotonic()
            if not executor.control.paused and executor.slots():
                self._saved.seconds += now - self._last_tick
            self._last_tick = now
            self._rounds_in_heat += rounds
            executor.control.on_progress(self.progress())

        def on_choosing() -> None:
            """An error can take a whole assembly to find, so a long run of them must be open to stopping."""
            if time.monotonic() - self._last_tick >= _TICK_SECONDS:
                count_rounds(0)
                executor.control.check()
                self._last_tick = time.monotonic()
                if self._is_over():
                    raise _Interrupted

        self._on_choosing, self._cancel = on_choosing, executor.control.stop
        # The state is then in the middle of a choice, and the journal keeps the last whole one.
        with suppress(_Interrupted):
            self._play_heats(HeatPlayer(self.problem, executor), count_rounds)
        self.searching = False
        return self._winner()

    def save(self) -> None:
        """Write the journal, if there is one, and set `journal_error`."""
        self.journal_error = None
        try:
            if self._journal_path:
                journal.save(self._journal_path, self.problem, self._saved)
        except JournalError as error:
            self.journal_error = error

    def _new_search(self, state: SearchState | EditState) -> Search | EditSearch:
        problem = self.problem
        if isinstance(state, SearchState):
            return Search(
                problem.space, problem.start, self._is_valid, problem.seed, problem.exact_search, state
            )
        assert problem.editable
        screen = Screen(problem.editable, problem.rules)

        def is_viable(values: Values, best: Values) -> bool:
            self._on_choosing()
            return screen.is_viable(values, best, self._cancel)

        self._check_start()
        moves = Moves(problem.editable, problem.space, problem.start, problem.rules)
        # Opponents count equally, so longer matches against some of them tell less than their rounds suggest.
        telling_rounds = len(problem.block) * harmonic_mean(problem.block)
        exact_blocks = problem.placements if problem.exact_final else None
        return EditSearch(moves, is_viable, problem.seed, telling_rounds, exact_blocks, state)

    def _play_heats(self, player: HeatPlayer, on_rounds: Callable[[int], None]) -> None:
        self.save()
        saved_at = self._last_tick = time.monotonic()
        while not self._is_over() and (heat := self._search.next_heat(self._blocks_left())):
            results = player.play(heat, on_rounds, self._is_over)
            self._rounds_in_heat = 0
            if self.stopped and len(results) < len(heat.candidates):
                break  # A resumed search plays this heat again, and ends as an unbroken one would.
            self._search.record(heat, results)
            self._add_to_history()
            if time.monotonic() - saved_at >= _SAVE_SECONDS:
                self.save()
                saved_at = time.monotonic()
        self.save()

    def _is_valid(self, values: Values) -> bool:
        if not (valid := self.problem.template.patch(values) is not None):
            self._on_choosing()
        return valid

    def _is_over(self) -> bool:
        seconds = self.problem.budget.seconds
        return self.stopped or (seconds is not None and self._saved.seconds >= seconds)

    def _blocks_left(self) -> int:
        budget, played, seconds = self.problem.budget, self._search.state.blocks, self._saved.seconds
        if budget.seconds is None:
            return (budget.rounds or 0) // self._block_rounds - played
        return int(played * (budget.seconds - seconds) / seconds) if played and seconds else _FIRST_BLOCKS

    def _winner(self) -> Values:
        if leaders := self._search.leaders:
            return leaders[0].values
        self._check_start()
        return self.problem.start

    def _check_start(self) -> None:
        try:
            self.problem.warrior(self.problem.start)
        except AssemblyError as error:
            reason = error.diagnostics[0]
            raise Refusal(
                f"no values in the ranges were found that assemble (line {reason.line}: {reason.message})"
            ) from None

    def _entry(self, candidate: Candidate) -> Entry:
        scale, rounds = self.problem.score_scale, candidate.blocks * self._block_rounds
        return Entry(candidate.values, candidate.score * scale, candidate.estimate * scale, rounds)

    def _add_to_history(self) -> None:
        history = self._saved.history
        if len(history) >= _LONGEST_HISTORY:
            del history[1::2]
        history += [(self.progress().played, leader) for leader in self.leaders(1) if leader.rounds]
