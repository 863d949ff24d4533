import gzip
import io
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from corewin_py import AssemblyError, Rules, assemble, assemble_file
from corewin_py.redcode.collection import collect
from corewin_py.redcode.limits import MAX_ARCHIVE, MAX_ARCHIVE_ENTRIES, MAX_FOLDERS, MAX_TEXT, MAX_UNPACKED

SAMPLES = Path(__file__).parent / "collections"
SUITE = ["Broom", "Walker", "Pebble"]


@pytest.fixture
def suite(tmp_path):
    return Path(shutil.copytree(SAMPLES / "suite", tmp_path / "suite"))


def names(*paths):
    return [assemble(each.read().text, Rules()).name for each in collect(paths).sources]


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def test_a_folder_of_subfolders_stands_for_all_of_them(suite):
    assert names(suite) == names(suite.parent) == SUITE
    assert collect([suite]).notes == []


def test_subfolders_beside_warriors_are_left_out_with_a_note_until_they_are_named(suite):
    (suite / "own.red").write_text(";name Own\njmp 0")
    (suite / "pictures").mkdir()
    assert names(suite) == ["Own"]
    (note,) = collect([suite]).notes
    assert "leaves out 3 subfolders (clr, imp, stn); to include" in note
    everything = [suite, *(suite / name for name in ("clr", "imp", "stn"))]
    assert names(*everything) == ["Own", *SUITE] and collect(everything).notes == []


def test_a_loop_of_links_is_followed_once(suite):
    try:
        (suite / "again").symlink_to(suite)
    except OSError:
        pytest.skip("links need a privilege here")
    assert names(suite) == SUITE


def test_a_folder_without_warriors_says_so_and_one_with_too_many_folders_is_refused(tmp_path):
    assert "has no warriors" in collect([tmp_path]).notes[0]
    for number in range(MAX_FOLDERS):
        (tmp_path / str(number)).mkdir()
    with pytest.raises(OSError, match="limit of 2,000 folders"):
        collect([tmp_path])


@pytest.mark.parametrize("form", ["zip", "gztar", "tar"])
def test_an_archive_is_read_like_its_folder_and_its_members_can_be_named(suite, tmp_path, form):
    (suite / "README").write_text("not a warrior")
    (suite / "imp" / "._walker.red").write_bytes(b"\0\5\x16\7")
    archive = Path(shutil.make_archive(tmp_path / "hill", form, tmp_path, "suite"))
    shutil.rmtree(suite)
    assert names(archive) == SUITE
    assert names(archive / "suite" / "imp") == ["Walker"]
    member = archive / "suite" / "stn" / "pebble.red"
    assert names(member, archive) == ["Pebble", "Broom", "Walker"]
    assert assemble_file(member, Rules()).path == member
    with pytest.raises(FileNotFoundError, match="no such warrior"):
        assemble_file(archive / "absent.red", Rules())
    with pytest.raises(AssemblyError, match="name one warrior in it"):
        assemble_file(archive, Rules())
    assert list(tmp_path.iterdir()) == [archive]


def test_a_members_path_is_always_below_its_archive(tmp_path):
    archive = zipped(tmp_path / "a.zip", dict.fromkeys(["../a.red", "/b.red", "dos\\C.RED"], "jmp 0"))
    paths = [each.path for each in collect([archive]).sources]
    assert paths == [archive / "a.red", archive / "b.red", archive / "dos" / "C.RED"]


def test_a_bad_member_fails_alone(tmp_path):
    files = {"big.red": b" " * (MAX_TEXT + 1), "old.red": ";name Zoë\r\njmp 0".encode("cp1252")}
    big, old = collect([zipped(tmp_path / "a.zip", files)]).sources
    assert old.read().text == ";name Zoë\njmp 0"
    with pytest.raises(OSError, match="limit of 4 MB"):
        big.read()


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_an_incomplete_download_is_refused(suite, tmp_path, form):
    archive = Path(shutil.make_archive(tmp_path / "hill", form, suite))
    whole = archive.read_bytes()
    for data in (b"", b"<html>Not found</html>", whole[: len(whole) // 2], whole[:-10]):
        archive.write_bytes(data)
        with pytest.raises(OSError, match="damaged or incomplete"):
            collect([archive])


def test_archives_past_the_limits_are_refused(tmp_path):
    (tmp_path / "large.zip").write_bytes(bytes(MAX_ARCHIVE + 1))
    zipped(tmp_path / "dense.zip", {"a.red": bytes(MAX_UNPACKED + 1)})
    (tmp_path / "dense.tgz").write_bytes(gzip.compress(bytes(MAX_UNPACKED + 1), 1))
    zipped(tmp_path / "many.zip", dict.fromkeys(map(str, range(MAX_ARCHIVE_ENTRIES + 1)), ""))
    limits = {"large.zip": "16 MB", "dense.zip": "64 MB", "dense.tgz": "64 MB", "many.zip": "20,000 entries"}
    for name, limit in limits.items():
        with pytest.raises(OSError, match=f"limit of {limit}"):
            collect([tmp_path / name])


def test_links_in_an_archive_are_not_followed(tmp_path):
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        link = tarfile.TarInfo("link.red")
        link.type, link.linkname = tarfile.SYMTYPE, "elsewhere.red"
        archive.addfile(link, io.BytesIO())
    assert collect([tmp_path / "a.tar.gz"]).sources == []


def test_a_text_stands_for_all_its_warriors():
    text = SAMPLES / "newsletter.txt"
    assert names(text) == ["Pebble", "Broom", "Walker"]
    assert assemble_file(text / "Broom-line22.red", Rules()).name == "Broom"


def test_warriors_without_redcode_lines_are_told_apart_by_end_and_name(tmp_path):
    (tmp_path / "two.txt").write_text("Hello all\n;name A\njmp 0\nend\nand this:\n;name B\nmov 0, 1\nend\n")
    assert names(tmp_path / "two.txt") == ["A", "B"]


def test_a_red_file_is_one_warrior_as_it_is_to_pmars(tmp_path):
    path = Path(shutil.copy(SAMPLES / "newsletter.txt", tmp_path / "three.red"))
    assert names(path) == names(tmp_path) == ["Pebble"]
    assert "only the first of the 3 warriors" in collect([path]).notes[0]


def test_a_saved_web_page_gets_one_message_that_names_the_cause(tmp_path):
    with pytest.raises(AssemblyError, match="saved web page") as raised:
        assemble_file(SAMPLES / "page.html", Rules())
    assert len(raised.value.diagnostics) == 1
    (tmp_path / "two.html").write_text((SAMPLES / "page.html").read_text() * 2)
    with pytest.raises(OSError, match="saved web page"):
        collect([tmp_path / "two.html"])
