"""Frames a second of both avatar views, with two warriors of 100 instructions.

    python tests/benchmarks/bench_avatars.py [--frames N] [--size 1366x680]

A frame is the whole job: step the battle, read the scene, animate, paint and show. CPU time adds up all
threads, of which software OpenGL uses several. Without a display, run it under `xvfb-run -a`.
"""

import argparse
import gc
import random
import time

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from corewin_py import Debugger, Rules, assemble
from corewin_py.avatars.animation import Animation
from corewin_py.avatars.scene import read_scene
from corewin_py.qt.features.avatars.flat_view import FlatView
from corewin_py.qt.features.avatars.overlay import ViewState
from corewin_py.qt.widgets.opengl import has_opengl

RULES = Rules(early_draw=False)
COLOURS = [(0.34, 0.71, 0.91), (0.94, 0.66, 0.19)]
STEPS_PER_FRAME = 16
WARM_UP_FRAMES = 30
# Every kind of part, all of them run, and some that chip the enemy at 4000.
LINES = ("mov.b 0, 0", "add.ab #0, 0", "jmp 1", "sne 0, 0", "nop <4000, 0", "mov.b 2, 2", "spl 2\ndat 0")


def long_warrior(seed):
    rng, lines = random.Random(seed), ["spl 0"]
    while len(lines) < 97:
        lines += rng.choice(LINES).splitlines()
    lines += ["nop 0"] * (99 - len(lines))
    return assemble("\n".join([f";name Coil {seed}", *lines, "jmp -99"]), RULES)


def measure(view, size, frames, with_map):
    debugger = Debugger([long_warrior(1), long_warrior(2)], RULES, positions=[0, 4000])
    animation = Animation(read_scene(debugger, with_map), COLOURS)
    view.resize(*size)
    view.show()
    starts = []
    for frame in range(WARM_UP_FRAMES + frames):
        if frame == WARM_UP_FRAMES:
            cpu = time.process_time()
        starts.append(time.perf_counter())
        debugger.step(STEPS_PER_FRAME)
        animation.set_scene(read_scene(debugger, with_map), COLOURS)
        animation.advance(1 / 30)
        view.present(ViewState(animation.frame(), animation.controller.camera, at_rest=False))
        QApplication.processEvents()
    walls, cpu = (
        np.diff([*starts[WARM_UP_FRAMES:], time.perf_counter()]),
        (time.process_time() - cpu) / frames,
    )
    assert debugger.outcome is None, "the battle ended, so the last frames had nothing to do"
    return (
        f"{1 / walls.mean():5.1f} frames a second, {1000 * cpu:5.1f} ms of CPU a frame, "
        f"slowest frame {1000 * walls.max():3.0f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--frames", type=int, default=200)
    parser.add_argument("--size", default="1366x680", type=lambda text: tuple(map(int, text.split("x"))))
    options = parser.parse_args()
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QApplication([])
    # As the application does once the engine has answered, which is before the panel is opened.
    Debugger([long_warrior(1)], RULES).status()
    gc.freeze()
    views = {"flat": FlatView()}
    if has_opengl():
        from corewin_py.qt.features.avatars.gl_view import make_gl_view

        views["3-D"] = make_gl_view()
    else:
        print("3-D: this display has no OpenGL")
    for name, view in views.items():
        for mode in ("arena", "map"):
            print(f"{name:4} {mode:5} {measure(view, options.size, options.frames, mode == 'map')}")
        view.hide()


if __name__ == "__main__":
    main()
