from corewin_py.redcode.limits import MAX_TEXT
from corewin_py.workspace import Workspace
from corewin_py.workspace.autosave import Autosave, read_autosave, write_autosave


def test_unsaved_texts_come_back_though_they_make_a_file_larger_than_any_source(tmp_path):
    folder = tmp_path.resolve()
    texts = {folder / "idea": "mov 0, 1\n", folder / "escaped": ";" + "\x01" * (MAX_TEXT // 5)}
    write_autosave(Autosave(Workspace(tuple(texts)), texts=texts), folder / "last.toml")
    assert (folder / "last.toml").stat().st_size > MAX_TEXT
    autosave, messages = read_autosave(folder / "last.toml")
    assert autosave.texts == texts and not messages
