"""The variants of the kernel: one for each job and each kind of rules."""

from enum import StrEnum
from typing import NamedTuple

from corewin_py.mars.layout import NARROW_SIZE
from corewin_py.redcode import Rules


class Job(StrEnum):
    """What a variant is for, in the order in which a new user will want them."""

    PLACEMENT = "placement"
    DEBUG = "debug"
    FAST_DEBUG = "fast_debug"  # optional: the debugger works without it
    DUEL = "duel"
    STATISTICS = "statistics"
    MELEE = "melee"


class Variant(NamedTuple):
    """A specialisation of the kernel. In a `narrow` one, fields and processes have 16 bits."""

    job: Job
    limits: bool = False
    volume: bool = False
    x16: bool = False
    narrow: bool = False

    @property
    def name(self) -> str:
        return "-".join([self.job, *(field for field in self._fields[1:] if getattr(self, field))])

    @property
    def is_plain(self) -> bool:
        """Whether it is for ICWS'94 or '88 on a ring without limits."""
        return not (self.limits or self.volume or self.x16)


PLACEMENT = Variant(Job.PLACEMENT)
# Worth its long compile only under the usual rules.
FAST_DEBUG = Variant(Job.FAST_DEBUG)


def variant_for(job: Job, rules: Rules) -> Variant:
    """The variant that does a job under these rules."""
    variant = Variant(job, has_limits(rules), rules.shape is not None, rules.dialect == "x16")
    # Narrow cells double the variants, so they are kept for where speed matters most.
    narrow = (
        job in (Job.DUEL, Job.STATISTICS, Job.MELEE) and variant.is_plain and rules.core_size <= NARROW_SIZE
    )
    return variant._replace(narrow=narrow)


def has_limits(rules: Rules) -> bool:
    return bool({rules.read_limit, rules.write_limit} - {None, rules.core_size})


def match_job(warriors: int, statistics: bool = False) -> Job:
    return Job.STATISTICS if statistics else Job.DUEL if warriors == 2 else Job.MELEE


def variants_for(job: Job, rules: Rules) -> list[Variant]:
    """All that must be built before a job can be done under these rules."""
    return [PLACEMENT, variant_for(job, rules)]


def example_rules() -> list[Rules]:
    """Rules of every kind that needs variants of its own, the commonest first."""
    kinds = [Rules(64), Rules(64, read_limit=8), Rules(NARROW_SIZE + 1), Rules(shape=(4, 4, 4))]
    return [*kinds, *(rules.replace(dialect="x16") for rules in kinds)]


def all_variants() -> list[Variant]:
    """Every variant, the commonest first."""
    jobs = (Job.DEBUG, Job.DUEL, Job.STATISTICS, Job.MELEE)
    first, *rest = (variant_for(job, rules) for rules in example_rules() for job in jobs)
    return list(dict.fromkeys([PLACEMENT, first, FAST_DEBUG, *rest]))
