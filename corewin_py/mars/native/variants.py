"""The variants of the kernel: one for each job and each kind of rules."""

from enum import StrEnum
from typing import NamedTuple

from corewin_py.mars.layout import NARROW_SIZE, STANDARD_SIZE
from corewin_py.redcode.rules import Rules


class Job(StrEnum):
    """What a variant is for, in the order in which a new user will want them."""

    PLACEMENT = "placement"
    DEBUG = "debug"
    TRACE = "trace"
    # The debugger works without these two. They are worth their long compile only under the usual rules.
    FAST_DEBUG = "fast_debug"
    FAST_TRACKING = "fast_tracking"
    DUEL = "duel"
    DUEL_STATISTICS = "duel_statistics"
    STATISTICS = "statistics"
    MELEE = "melee"


class Variant(NamedTuple):
    """A specialisation of the kernel.

    In a `narrow` one, fields and processes have 16 bits. A `standard` one has the core size compiled in.
    """

    job: Job
    limits: bool = False
    volume: bool = False
    x16: bool = False
    narrow: bool = False
    standard: bool = False

    @property
    def name(self) -> str:
        return "-".join([self.job, *(field for field in self._fields[1:] if getattr(self, field))])

    @property
    def is_plain(self) -> bool:
        """Whether it is for ICWS'94 or '88 on a ring without limits."""
        return not (self.limits or self.volume or self.x16)


PLACEMENT = Variant(Job.PLACEMENT)
FAST_DEBUG, FAST_TRACKING = Variant(Job.FAST_DEBUG), Variant(Job.FAST_TRACKING)


def variant_for(job: Job, rules: Rules) -> Variant:
    """The variant that does a job under these rules."""
    variant = Variant(job, has_limits(rules), rules.shape is not None, rules.dialect == "x16")
    # Each specialisation means more to compile, so they are kept for where speed matters most.
    if job in (Job.DEBUG, Job.TRACE, Job.STATISTICS):
        return variant
    if not variant.is_plain or rules.core_size > NARROW_SIZE:
        return variant._replace(job=Job.STATISTICS) if job == Job.DUEL_STATISTICS else variant
    standard = job == Job.DUEL and rules.core_size == STANDARD_SIZE and rules.min_core_size is None
    return variant._replace(narrow=True, standard=standard)


def has_limits(rules: Rules) -> bool:
    return bool({rules.read_limit, rules.write_limit} - {None, rules.core_size})


def match_job(warriors: int, statistics: bool = False) -> Job:
    if warriors == 2:
        return Job.DUEL_STATISTICS if statistics else Job.DUEL
    return Job.STATISTICS if statistics else Job.MELEE


def variants_for(job: Job, rules: Rules) -> list[Variant]:
    """All that must be built before a job can be done under these rules."""
    return [PLACEMENT, variant_for(job, rules)]


def example_rules() -> list[Rules]:
    """Rules of every kind that needs variants of its own, the commonest first."""
    kinds = [
        Rules(STANDARD_SIZE),
        Rules(64),
        Rules(64, read_limit=8),
        Rules(NARROW_SIZE + 1),
        Rules(shape=(4, 4, 4)),
    ]
    return [*kinds, *(rules.replace(dialect="x16") for rules in kinds)]


def all_variants() -> list[Variant]:
    """Every variant, the commonest first."""
    jobs = (Job.DEBUG, Job.TRACE, Job.DUEL, Job.DUEL_STATISTICS, Job.MELEE, Job.STATISTICS)
    first, *rest = (variant_for(job, rules) for rules in example_rules() for job in jobs)
    return list(dict.fromkeys([PLACEMENT, first, FAST_DEBUG, FAST_TRACKING, *rest]))
