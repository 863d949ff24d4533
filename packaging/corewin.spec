# PyInstaller's recipe for the stand-alone folder. standalone.py runs it.

import sys
from importlib.resources import files
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImageReader
from PySide6.QtCore import QSize

sys.path.insert(0, SPECPATH)
import notices


def icon_as(suffix):
    reader = QImageReader(str(files("corewin_py.resources") / "icons" / "corewin.svg"))
    reader.setScaledSize(QSize(256, 256))
    path = Path(workpath) / f"corewin.{suffix}"
    if not reader.read().save(str(path)):
        sys.exit(f"Could not make {path}: {reader.errorString()}")
    return str(path)


icon = icon_as({"win32": "ico", "darwin": "icns"}.get(sys.platform, "png"))
# The window finds this font by its package, which it never imports.
icon_font = collect_data_files("qtawesome", includes=["fonts/materialdesignicons6-*"])

analysis = Analysis(
    ["launcher.py"],
    hiddenimports=[*collect_submodules("corewin_py"), "qtawesome"],
    datas=collect_data_files("corewin_py") + copy_metadata("corewin-py") + icon_font,
    # Numba keeps a compiled kernel only for functions whose source files it can see.
    module_collection_mode={"corewin_py": "py"},
    excludes=["readline", "tkinter"],
)
# The system's OpenGL driver may need newer ones than this machine has.
analysis.binaries = [
    entry for entry in analysis.binaries if not entry[0].startswith(("libstdc++", "libgcc_s.", "libgbm", "libdrm"))
]
modules = PYZ(analysis.pure)


def program(name, **options):
    return EXE(modules, analysis.scripts, name=name, exclude_binaries=True, upx=False, **options)


# Opened from the desktop: Windows hides the console, and macOS passes the document as an argument.
on_desktop = {
    "win32": {"icon": icon, "hide_console": "hide-early"},
    "darwin": {"console": False, "argv_emulation": True},
}
folder = COLLECT(
    program("corewin", **on_desktop.get(sys.platform, {})),
    program("corewin-mars"),
    analysis.binaries,
    analysis.datas,
    name="corewin",
    upx=False,
)
notices.write(Path(folder.name) / "licences", [Path(source) for _, source, _ in analysis.binaries])

if sys.platform == "darwin":
    redcode = {"CFBundleTypeName": "Redcode warrior", "CFBundleTypeExtensions": ["red"], "CFBundleTypeRole": "Editor"}
    BUNDLE(
        folder,
        name="CoreWin-py.app",
        icon=icon,
        info_plist={"CFBundleDocumentTypes": [redcode], "LSBackgroundOnly": False},
    )
