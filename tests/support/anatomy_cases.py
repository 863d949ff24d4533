"""Two warriors with several parts. Gossamer has two bugs, which `fixed` mends."""

from pathlib import Path

GOSSAMER, FLIPPER = (
    (Path(__file__).parent / "cases" / f"{name}.red").read_text() for name in ("gossamer", "flipper")
)
# Its last probe cannot both move on to the next entry of the table and take one from it.
BAD_PROBE = "        seq     qptr+QS*(QC-1), qptr+QS*(QC-1)+QI\n        djn.b   qdec,           }qdec\n"
BAD_STEP = "P1      equ     2000"


def fixed(source, probe=True, step=True):
    source = source.replace(BAD_PROBE, "") if probe else source
    return source.replace(BAD_STEP, "P1      equ     2365") if step else source


def line_of(source, text):
    return source[: source.index(text)].count("\n") + 1
