import pytest
from support.editor import BOMBER, Desk
from support.window import SITTER


@pytest.fixture
def make_desk(qtbot, make_session, settle):
    def make(*warriors, **setup):
        desk = Desk(qtbot, make_session(*warriors, **setup))
        desk.wait(lambda: all(page.buffer.checked for page in desk.dock.pages))
        settle(desk.session)
        return desk

    return make


@pytest.fixture
def bomber(tmp_path):
    path = tmp_path.resolve() / "bomber.red"
    path.write_bytes(BOMBER.encode())
    return path


@pytest.fixture
def desk(make_desk, bomber):
    """The bomber in the editor, against a warrior that its bombs miss."""
    return make_desk(bomber, SITTER, positions=(0, 4000))
