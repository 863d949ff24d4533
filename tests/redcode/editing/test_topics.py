import pytest

from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.dialect import words
from corewin_py.redcode.editing.topics import search, topic_for, topics
from corewin_py.redcode.rules import PRESETS, Rules


@pytest.mark.parametrize("preset", PRESETS)
def test_every_word_of_every_dialect_is_explained(preset):
    known = vars(words(Rules.preset(preset)))
    assert [word for kinds, each in known.items() for word in each if not topic_for(kinds[:-1], word)] == []


@pytest.mark.parametrize("topic", [each for each in topics() if each.example], ids=lambda each: each.title)
def test_every_example_assembles_cleanly(topic):
    assert assemble(topic.example, Rules.preset(topic.preset)).warnings == ()


@pytest.mark.parametrize(
    ("query", "title"), [("cmp", "SEQ, CMP"), (".ab", ".AB"), ("}", "} A-post"), ("status byte", "FLP")]
)
def test_search_puts_the_best_topic_first(query, title):
    assert search(query)[0].title.startswith(title)
