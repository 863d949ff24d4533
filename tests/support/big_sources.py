"""Redcode that strains the assembler: of any size below its limits, and past each of them."""


def _chain(depth, body):
    return "".join(f"e{level} equ {body.format(f'e{level + 1}')}\n" for level in range(depth))


# Each makes a source that assembles, given room, with work in proportion to n.
GROWING = {
    "plain lines": lambda n: "mov 0, 1\n" * n,
    "labels": lambda n: "".join(f"l{i} jmp l{n - 1 - i}\n" for i in range(n)),
    "waiting labels": lambda n: "".join(f"l{i}\n" for i in range(n)) + "dat 0",
    "EQUs": lambda n: "".join(f"dat e{i}\ne{i} equ {i}\n" for i in range(n)),
    "lines of one EQU": lambda n: "block " + "equ dat 1\n" * n + "block",
    "loop passes": lambda n: f"i for {n}\nl&i dat i, l&i\nrof",
    "a long sum": lambda n: "dat " + "1+" * n + "1",
    "a run of signs": lambda n: "dat " + "- " * n + "1",
    "a run of stores": lambda n: "dat " + "a=" * n + "1",
    "zeros with blanks": lambda n: "dat " + "0 " * n,
    "continued lines": lambda n: "dat " + "1+\\\n" * n + "1",
    "comments and blanks": lambda n: "; a comment\n\n" * n + "dat 0" + " " * n,
    "warnings": lambda n: "top dat 0\n" * n,
    "a sum of labels": lambda n: "top dat " + "top+" * n + "1",
    "a sum of EQUs": lambda n: "k equ 1\ndat " + "k+" * n + "1",
    "assertions": lambda n: ";assert 1\n" * n + "dat 0",
    "FOR blocks": lambda n: "for 1\nrof\n" * n + "dat 0",
    "skipped prose": lambda n: "for 0\n" + "some words of prose\n" * n + "rof\ndat 0",
}


def _filled(unit, head="", tail=""):
    """As large as a source may be."""
    return head + unit * ((4 * 2**20 - len(head) - len(tail)) // len(unit)) + tail


# Each is a source, and what its refusal says.
PAST_A_LIMIT = {
    "source size": (";" * (4 * 2**20 + 1), "4 MB"),
    "one loop": ("for 2000000000\ndat 0\nrof", "200,000 loop passes"),
    "nested empty loops": ("for 1000\n" * 4 + "rof\n" * 4, "200,000"),
    "nested loops": ("for 1000\nfor 1000\ndat 0\nrof\nrof", "200,000"),
    "nested short loops": ("for 2\n" * 50 + "dat 0\n" + "rof\n" * 50, "200,000"),
    "growing loops": ("i for 1000\nfor i\ndat 0\nrof\nrof", "the limit is 100"),
    "many empty loops": ("for 1000\nrof\n" * 300, "200,000 loop passes"),
    "many busy loops": ("for 1000\norg 0\nrof\n" * 300, "200,000 loop passes"),
    "many lines": (_filled("dat 0\n"), "the limit is 100"),
    "many long lines": (_filled("dat " + "1+" * 200 + "1\n"), "the limit is 100"),
    "many uses of a block": ("block " + "equ\n" * 1000 + "block\n" * 300, "200,000 lines"),
    "a loop with labels": ("i for 150000\na&i dat i, i\nb&i dat i, i\nrof", "200,000 lines"),
    "a loop of long lines": ("for 100000\ndat " + "a+" * 500 + "1\nrof", "4 MB"),
    "a loop of EQUs": (_chain(8, "{0}+{0}") + "e8 equ 1\nfor 100000\ndat e0\nrof", "4 MB"),
    "many uses of an EQU": (_chain(8, "{0}+{0}") + "e8 equ 1\n" + "dat e0\n" * 5000, "4 MB"),
    "doubling EQUs": (_chain(60, "{0}+{0}") + "e60 equ 1\ndat e0", "4 MB"),
    "doubling EQUs, defined late": ("dat e0\n" + _chain(60, "{0}+{0}") + "e60 equ 1", "4 MB"),
    "doubling empty EQUs": (_chain(60, "{0} {0}") + "e60 equ\ne0 dat 0", "4 MB"),
    "doubling lines": (_chain(60, "{0}\nequ {0}") + "e60 equ dat 0\ne0", "limit of"),
    "nested FORs": ("for 1\n" * 101 + "dat 0\n" + "rof\n" * 101, "100 deep"),
    "nested EQUs": (_chain(5000, "{}") + "e5000 equ 1\ndat e0", "100 deep"),
    "nested brackets": ("dat " + "(" * 101 + "1" + ")" * 101, "100 deep"),
    "nothing but brackets": (_filled("-(", "dat "), "100 deep"),
    "a long number": (_filled("9", "dat "), "64 bits"),
    "not Redcode": (_filled("?!\n"), "5,000 errors"),
    "a sum of unknown names": (_filled("nowhere+", "dat ", "1"), "5,000 errors"),
    "a loop after comments": (_filled(";\n\n", tail="for 200001\nrof"), "200,000 loop passes"),
}
