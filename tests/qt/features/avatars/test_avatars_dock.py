import os
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip
from support.creatures import SITTER, SWEEP
from support.scripts import OWN_SETTINGS
from support.window import press

from corewin_py.avatars.pairings import PAIRINGS
from corewin_py.qt.features.avatars.feature import install
from corewin_py.qt.features.avatars.flat_view import FlatView
from corewin_py.qt.widgets.opengl import has_opengl
from corewin_py.redcode.rules import Rules

pytestmark = pytest.mark.slow

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def rest(qtbot, settle):
    def wait(session):
        settle(session)
        viewport = session.docks.find("avatars").viewport
        qtbot.waitUntil(lambda: viewport.state is not None and viewport.at_rest, timeout=60_000)
        QApplication.processEvents()

    return wait


@pytest.fixture
def open_avatars(make_session, rest, monkeypatch):
    """The dock alone in a window, flat and still unless told otherwise."""

    def start(*warriors, gl=False, reduced_motion=True, positions=(0, 100), **setup):
        if gl and not has_opengl():
            pytest.skip("needs a display with OpenGL, such as Xvfb with Mesa")
        if gl:  # Both kinds of 3-D view work on either kind of OpenGL. Every name contains b"".
            monkeypatch.setattr(
                "corewin_py.qt.features.avatars.gl_view._SOFTWARE", [b""] * (gl != "hardware")
            )
        session = make_session(*warriors, positions=positions, **setup)
        session.settings.set("avatars/solid", bool(gl))
        session.settings.set("avatars/still", reduced_motion)
        install(session, start_battle=None)
        session.actions["show_avatars"].trigger()
        rest(session)
        return session, session.docks.find("avatars")

    return start


def pixels(view):
    image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888).scaled(view.size())
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def hue_at(viewport, warrior, position):
    spot = viewport.pixel_of(warrior, position)
    patch = pixels(viewport.view)[spot.y() - 30 : spot.y() + 30, spot.x() - 30 : spot.x() + 30]
    red, green, blue = np.median(patch, axis=(0, 1))
    return "blue" if blue > red + 30 and green > 80 else "orange" if red > blue + 30 else "neither"


def hover(viewport, spot):
    none = Qt.MouseButton.NoButton
    at = QPointF(spot), QPointF(viewport.mapToGlobal(spot))
    QApplication.sendEvent(
        viewport, QMouseEvent(QEvent.Type.MouseMove, *at, none, none, Qt.KeyboardModifier.NoModifier)
    )


both_views = pytest.mark.parametrize(
    "gl", [False, "software", "hardware"], ids=["flat", "software", "hardware"]
)


@both_views
def test_each_view_draws_the_parts_where_the_model_puts_them_also_when_floated(open_avatars, rest, qtbot, gl):
    session, dock = open_avatars("dwarf", "imp", gl=gl)
    assert isinstance(dock.viewport.view, FlatView) != bool(gl)
    for floating in (False, True, False):
        dock.setFloating(floating)
        dock.resize(1000, 700)
        qtbot.waitExposed(dock)
        session.engine.move(lambda debugger: debugger.step(1))
        rest(session)
        assert [hue_at(dock.viewport, 0, 1), hue_at(dock.viewport, 1, 0)] == ["blue", "orange"]


@both_views
@pytest.mark.parametrize("preset", ["94", "volume"])
def test_map_mode_shows_the_cells_as_they_are_written(open_avatars, rest, gl, preset):
    session, dock = open_avatars("imp", gl=gl, positions=[0], rules=Rules.preset(preset))
    dock.map_mode.trigger()
    rest(session)
    before = pixels(dock.viewport.view)
    session.engine.move(lambda debugger: debugger.step(18))
    session.engine.send(lambda debugger: debugger.move_process(0, 0, 0))
    rest(session)
    state, grid = dock.viewport.state, dock.viewport.animation.scene.core_map.grid
    assert (state.frame.cloud is not None) == (preset == "volume")
    x, y = dock.viewport.view.projection(state.camera).project(grid.position(17)[None])[0][0].astype(int)
    assert pixels(dock.viewport.view)[y, x, 1] > before[y, x, 1] + 40


def test_as_loaded_brings_back_the_code_that_was_shed_and_is_remembered(open_avatars, rest):
    session, dock = open_avatars("imp", SITTER, positions=(0, 4000))
    session.engine.move(lambda debugger: debugger.step(200))
    rest(session)
    assert dock.viewport.pixel_of(1, 1) is None
    dock.as_loaded.trigger()
    rest(session)
    assert dock.viewport.pixel_of(1, 4) is not None
    assert session.settings.get("avatars/as_loaded", False) is True


def test_switching_views_keeps_the_animation(open_avatars, rest):
    session, dock = open_avatars("dwarf", "imp", gl=True)
    animation = dock.viewport.animation
    dock.use_3d.trigger()
    rest(session)
    assert isinstance(dock.viewport.view, FlatView)
    assert dock.viewport.animation is animation
    assert session.settings.get("avatars/solid", True) is False


WITHOUT_OPENGL = """
import sys
from PySide6.QtWidgets import QApplication
from corewin_py.qt.state.battle import warrior_path
from corewin_py.qt.shell.window import Window

def wait(done):
    while not done():
        application.processEvents()

application = QApplication([])
window = Window()
window.show()
session = window.session
session.battle.change(paths=[warrior_path("dwarf"), warrior_path("imp")])
wait(lambda: session.engine.idle)
print("closed:", "corewin_py.qt.features.avatars.gl_view" in sys.modules or "OpenGL" in sys.modules)
session.actions["show_avatars"].trigger()
dock = session.docks.find("avatars")
wait(lambda: dock.viewport.state)
print("open:", type(dock.viewport.view).__name__, dock.use_3d.isEnabled(), "OpenGL" in sys.modules)
session.close()
"""


def test_without_opengl_the_flat_view_appears_and_opengl_is_never_imported(qapp):
    platform = "xcb" if qapp.platformName() == "xcb" else "offscreen"
    environment = {**os.environ, "QT_QPA_PLATFORM": platform, "QT_XCB_GL_INTEGRATION": "none"}
    done = subprocess.run(
        [sys.executable, "-c", OWN_SETTINGS + WITHOUT_OPENGL],
        env=environment,
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert done.stdout.splitlines() == ["closed: False", "open: FlatView False False"], done.stderr


def test_while_closed_no_hits_are_logged_and_no_samples_taken(make_session, settle, look, rest):
    def cost():
        settle(session)
        return look(session, lambda debugger: (bool(debugger.attacks().recent), debugger.sampled is not None))

    session = make_session(SWEEP.format(bomb="spl 0"), SITTER, positions=(0, 100))
    install(session, start_battle=None)
    session.engine.move(lambda debugger: debugger.step(30))
    assert cost() == (False, False)
    session.actions["show_avatars"].trigger()
    rest(session)
    assert cost() == (True, True)
    dock = session.docks.find("avatars")
    dock.close()
    assert cost() == (False, False)
    assert dock.viewport.at_rest


def test_at_rest_nothing_is_redrawn(open_avatars, rest, qtbot):
    class Paints(QObject):
        count = 0

        def eventFilter(self, watched, event):
            self.count += event.type() == QEvent.Type.Paint
            return False

    session, dock = open_avatars("dwarf", "imp", reduced_motion=False)
    paints = Paints()
    dock.viewport.view.installEventFilter(paints)
    session.engine.move(lambda debugger: debugger.step(5))
    rest(session)
    assert paints.count > 3
    paints.count = 0
    qtbot.wait(300)
    assert paints.count == 0


def test_it_follows_a_run_and_going_backwards(open_avatars, rest):
    def labels():
        rest(session)
        return [(label.health, label.state) for label, _ in dock.viewport.state.frame.labels]

    session, dock = open_avatars(SWEEP.format(bomb="dat 0"), SITTER)
    session.engine.run()
    assert labels() == [(1, ""), (0, "knocked out")]
    session.engine.move(lambda debugger: debugger.back(2))
    assert labels() == [(1, ""), (1, "")]


@both_views
def test_hovering_shows_the_source_line_as_text(open_avatars, gl):
    _, dock = open_avatars(";name <b>x</b>\njmp 0\nadd 1, <2 ; <i>sum</i>", "imp", gl=gl)
    hover(dock.viewport, dock.viewport.pixel_of(0, 1))
    assert "&lt;b&gt;x&lt;/b&gt;, line 3: gear" in QToolTip.text()
    assert "add 1, &lt;2 ; &lt;i&gt;sum&lt;/i&gt;" in QToolTip.text()


def test_a_click_opens_the_cell_and_with_ctrl_toggles_a_breakpoint(open_avatars, qtbot, look):
    session, dock = open_avatars("imp", "dwarf")
    spot = dock.viewport.pixel_of(1, 2)
    with qtbot.waitSignal(session.selection.show_address) as shown:
        qtbot.mouseClick(dock.viewport, LEFT, pos=spot)
    assert shown.args == [session.selection.address] == [102]
    for expected in ([(102,)], []):
        qtbot.mouseClick(dock.viewport, LEFT, Qt.KeyboardModifier.ControlModifier, spot)
        assert look(session, lambda debugger: [each.addresses for each in debugger.breakpoints]) == expected


def test_a_click_on_a_damaged_part_seeks_to_the_write_that_did_it(open_avatars, qtbot, rest):
    session, dock = open_avatars(
        SWEEP.format(bomb="sne 0, 0"), "dat 0\ndat 0\nfor 5\nnop 0\nrof\ngo jmp 0\nend go"
    )
    session.engine.move(lambda debugger: debugger.step(36))
    rest(session)
    qtbot.mouseClick(dock.viewport, LEFT, pos=dock.viewport.pixel_of(1, 2))
    rest(session)
    assert (session.engine.snapshot.status.steps, session.selection.address) == (21, 101)


def test_the_menu_of_a_part_leads_to_its_source(open_avatars, qtbot):
    session, dock = open_avatars("imp", SITTER)
    spot = dock.viewport.pixel_of(1, 1)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, dock.viewport.mapToGlobal(spot))
    QApplication.sendEvent(dock.viewport, event)
    with qtbot.waitSignal(session.selection.show_source) as shown:
        qtbot.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_S)
    assert shown.args == [1, 3]


def test_the_keys_reach_every_part(open_avatars, qtbot):
    session, dock = open_avatars("dwarf", "imp")
    reached = []
    for _ in range(5):
        qtbot.keyClick(dock.viewport, Qt.Key.Key_PageDown)
        qtbot.keyClick(dock.viewport, Qt.Key.Key_Return)
        reached.append(session.selection.address)
    assert reached == [0, 1, 2, 3, 100]


def test_on_a_part_ctrl_enter_sets_a_breakpoint_and_starts_no_tournament(open_avatars, look):
    session, _ = open_avatars("dwarf", "imp")
    repeats = []
    session.actions.bind("run_again", lambda: repeats.append(True))
    press(session.window, "Ctrl+Return")
    assert len(repeats) == 1
    press(session.window, "PgDown")
    press(session.window, "Ctrl+Return")
    assert len(repeats) == 1
    assert look(session, lambda debugger: debugger.cells(0, 1)[0].breakpoints)


def test_a_drag_turns_the_camera_and_clicks_nothing(open_avatars, qtbot, rest):
    session, dock = open_avatars("dwarf", "imp")
    spot = dock.viewport.pixel_of(0, 1)
    qtbot.mousePress(dock.viewport, LEFT, pos=spot - QPoint(40, 0))
    hover(dock.viewport, spot)
    qtbot.mouseRelease(dock.viewport, LEFT, pos=spot)
    rest(session)
    assert dock.viewport.state.camera.azimuth < -0.2
    assert session.selection.address is None


def test_a_pairing_loads_its_warriors_and_runs_at_its_speed(make_window, qtbot):
    session = make_window("imp").session
    session.settings.set("avatars/solid", False)
    session.actions.menu("pairings").actions()[0].trigger()
    assert session.battle.assembling
    dock, pairing = session.docks.find("avatars"), PAIRINGS[0]
    qtbot.waitUntil(lambda: dock.built)
    qtbot.waitUntil(
        lambda: bool(dock.viewport.animation and dock.viewport.animation.scene.status.steps), timeout=60_000
    )
    assert tuple(path.stem for path in session.battle.paths) == pairing.warriors
    assert (session.engine.speed, session.engine.running) == (pairing.speed, True)


def test_it_fills_the_window_and_then_has_room_for_its_legend(make_window, rest, qtbot):
    window = make_window("dwarf", "imp")
    session, dock = window.session, window.session.docks.find("avatars")
    session.settings.set("avatars/solid", False)
    assert not dock.isVisible()
    session.actions["show_avatars"].trigger()
    rest(session)
    assert not dock.legend.isVisible()
    dock.fill.trigger()
    qtbot.waitUntil(dock.legend.isVisible)
    assert dock.width() > 0.95 * window.width()
    names = [dock.legend.item(row).text().splitlines()[0] for row in range(dock.legend.count())]
    assert {"Claw", "Ammo pod", "Webbed", "Converted"} <= set(names)
    rest(session)
    qtbot.mouseClick(dock.viewport, LEFT, pos=dock.viewport.pixel_of(1, 0))
    assert session.docks.maximised is None


@pytest.mark.filterwarnings("error::RuntimeWarning")  # pyqtgraph turns a fault in drawing into a warning
@both_views
def test_it_keeps_up_with_whatever_the_user_does(open_avatars, settle, rest, qtbot, gl):
    session, dock = open_avatars("vampire", "paper", gl=gl, reduced_motion=False, positions=(0, 4000))
    engine, battle, rng = session.engine, session.battle, random.Random(7)
    actions = [
        lambda: engine.move(lambda debugger: debugger.step(3000)),
        lambda: engine.move(lambda debugger: debugger.back(700)),
        lambda: engine.move(lambda debugger: debugger.next_round()),
        lambda: engine.send(lambda debugger: debugger.add_process(len(debugger.warriors), 9)),
        lambda: battle.add(rng.sample(["imp", "scanner", "hybrid", "clear"], 3)),
        lambda: battle.remove(0),
        lambda: session.window.resize(rng.randrange(130, 900), rng.randrange(130, 600)),
        lambda: qtbot.keyClick(dock.viewport, Qt.Key.Key_PageUp),
        lambda: (dock.close(), dock.reveal()),
        dock.map_mode.trigger,
    ]
    for action in rng.sample(actions * 2, 20):
        action()
        settle(session)
        qtbot.wait(20)
    dock.reduced_motion.trigger()
    rest(session)
    shown = [label.name for label, _ in dock.viewport.state.frame.labels]
    assert shown == [warrior.name for warrior in engine.snapshot.status.warriors[:8]]


def test_a_moving_3d_frame_shows_what_the_finer_one_at_rest_does(open_avatars):
    _, dock = open_avatars("dwarf", "paper", gl=True)
    at_rest = pixels(dock.viewport.view)
    dock.viewport.view.present(replace(dock.viewport.state, at_rest=False))
    assert np.abs(pixels(dock.viewport.view) - at_rest).mean() < 2


def test_both_3d_views_draw_the_same_picture_also_after_a_resize(open_avatars, qtbot):
    _, dock = open_avatars("dwarf", "paper", gl="software")
    from corewin_py.qt.features.avatars.gl_view import HardwareView, SoftwareView

    software, hardware = dock.viewport.view, HardwareView()
    assert isinstance(software, SoftwareView)
    qtbot.addWidget(hardware)
    hardware.show()
    state = dock.viewport.state
    for view in (software, hardware):
        view.present(replace(state, frame=replace(state.frame, labels=())))
    for size in ((500, 300), (333, 411)):
        for view in (software, hardware):
            view.setFixedSize(*size)
        assert pixels(software).std() > 10
        assert np.abs(pixels(software) - pixels(hardware)).mean() < 0.5
