"""The `;redcode-...` tag, with which a warrior names the hill that it is sent to."""

import re

from corewin_py.redcode.rules import PRESETS, Rules

# A tag is normally a preset's name. These are the other hills, and other spellings, with a preset's rules.
_OTHER_TAGS = {
    "b": "94",  # for beginners
    "94xm": "94x",
    "94lp": "lp",
    "94tiny": "tiny",
    "94nano": "nano",
}
_TAG = re.compile(r"(?:-(?P<hill>\S*))?(?P<options>.*)")


def preset_of_tag(tag: str | None) -> str | None:
    """The preset that the text after `;redcode` names. A bare `;redcode` is too common to name any."""
    hill = _split(tag)[0].lower()
    # Some hills share their rules, which then go by the first one's name.
    return Rules.preset(hill).preset_name if hill in PRESETS else _OTHER_TAGS.get(hill)


def redcode_line(rules: Rules, tag: str | None = None) -> str:
    """The `;redcode` line for these rules. Of the author's own `tag`, it keeps options such as `quiet`.

    The author's hill is kept too if it has these rules, or if no hill that we know of has them.
    """
    (hill, options), preset = _split(tag), rules.preset_name
    if not hill or preset not in (None, preset_of_tag(tag)):
        hill = preset or ("94" if rules.dialect == "94" else rules.dialect)
    # A bare `;redcode` names the ICWS'88 hill.
    return ";redcode" + ("" if hill == "88" else f"-{hill}") + options


def _split(tag: str | None) -> tuple[str, str]:
    match = _TAG.match(tag or "")
    assert match is not None
    return match["hill"] or "", match["options"]
