# PyInstaller's recipe for the stand-alone folder. standalone.py runs it.

import sys
from importlib.resources import files
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from corewin_py.mars.native import cache
from corewin_py.mars.native.build import missing
from corewin_py.mars.native.variants import all_variants

sys.path.insert(0, SPECPATH)
import notices


def icon_as(suffix):
    reader = QImageReader(str(files("corewin_py.resources") / "icons" / "corewin.svg"))
    reader.setScaledSize(QSize(256, 256))
    path = Path(workpath) / f"corewin.{suffix}"
    if not reader.read().save(str(path)):
        sys.exit(f"Could not make {path}: {reader.errorString()}")
    return str(path)


def machine_code():
    """The compiled kernel, placed where the program takes it in preference to compiling."""
    if missing(all_variants()):
        sys.exit("Run `corewin compile` first.")
    return [(str(cache.folder() / "*.bin"), "corewin_py/mars/native/prebuilt")]


KERNEL = "corewin_py.mars.kernel"
icon = icon_as({"win32": "ico", "darwin": "icns"}.get(sys.platform, "png"))
# The window finds this font by its package, which it never imports.
icon_font = collect_data_files("qtawesome", includes=["fonts/materialdesignicons6-*"])

analysis = Analysis(
    ["launcher.py"],
    hiddenimports=[*collect_submodules("corewin_py", lambda name: not name.startswith(KERNEL)), "qtawesome"],
    datas=collect_data_files("corewin_py") + copy_metadata("corewin-py") + icon_font + machine_code(),
    excludes=[KERNEL, "numba", "readline", "tkinter"],
)
# The system's OpenGL driver may need newer ones than this machine has.
analysis.binaries = [
    entry for entry in analysis.binaries if not entry[0].startswith(("libstdc++", "libgcc_s.", "libgbm", "libdrm"))
]
modules = PYZ(analysis.pure)


def program(name, **options):
    return EXE(modules, analysis.scripts, name=name, exclude_binaries=True, upx=False, **options)


# A macOS application starts the first program, which gets the documents to open as events.
programs = [program("corewin", console=sys.platform != "darwin"), program("corewin-mars")]
if sys.platform == "win32":
    programs.append(program("corewin-window", console=False, icon=icon))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="corewin", upx=False)
notices.write(Path(folder.name) / "licences", [Path(source) for _, source, _ in analysis.binaries])

if sys.platform == "darwin":
    redcode = {"CFBundleTypeName": "Redcode warrior", "CFBundleTypeExtensions": ["red"], "CFBundleTypeRole": "Editor"}
    BUNDLE(
        folder,
        name="CoreWin-py.app",
        icon=icon,
        info_plist={"CFBundleDocumentTypes": [redcode], "LSBackgroundOnly": False},
    )
