"""The debugger's findings in words, the same in the console and in the window."""

from corewin_py.debug.text.phrases import EVENT_NAMES, HALT_NAMES, Phrases, kind_of

__all__ = ["EVENT_NAMES", "HALT_NAMES", "Phrases", "kind_of"]
