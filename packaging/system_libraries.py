"""Finds the parts of a Linux system that Qt needs, and on Debian or Ubuntu installs the missing ones."""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# Each library that Qt's wheels expect of the system, and the Debian package that holds it.
WINDOW_LIBRARIES = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libOpenGL.so.0": "libopengl0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libwayland-egl.so.1": "libwayland-egl1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing(testing: bool) -> dict[str, str]:
    """The Debian package for each thing that is not here. The tests draw with Mesa on a virtual screen."""
    if sys.platform != "linux":
        return {}
    lacking = {library: package for library, package in WINDOW_LIBRARIES.items() if not loads(library)}
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        lacking["a font"] = "fonts-dejavu-core"
    if testing:
        programs = {"Xvfb": "xvfb"}
        lacking |= {program: package for program, package in programs.items() if not shutil.which(program)}
        if not any(any(Path("/usr").glob(f"{lib}/dri/swrast_dri.so")) for lib in ("lib*", "lib/*")):
            lacking["Mesa's software OpenGL"] = "libgl1-mesa-dri"
    return lacking


def provide(lacking: dict[str, str]) -> None:
    """Install these with apt-get, or else name them. Either way go on: the desktop may not need them all."""
    if not lacking:
        return
    print(f"This system lacks: {', '.join(lacking)}.", flush=True)
    if not (Path("/etc/debian_version").exists() and shutil.which("apt-get")):
        print(
            f"Install them with its package manager. Debian calls them: {' '.join(lacking.values())}",
            flush=True,
        )
        return
    apt_get = ["sudo", "apt-get"] if os.geteuid() and shutil.which("sudo") else ["apt-get"]
    update, install = [*apt_get, "update"], [*apt_get, "install", "-y", *lacking.values()]
    print(f"{shlex.join(update)}; {shlex.join(install)}", flush=True)
    # One broken source fails the update, and the install may work all the same.
    subprocess.call(update)
    if subprocess.call(install):
        print("That failed. Run the line above as root, then start again.", flush=True)
