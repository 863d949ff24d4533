"""The variants of the kernel: one for each job and each kind of rules.

A *general* variant does its job for any battle under its kind of rules, and compiles in seconds. A *fast* one
has code for each form of instruction. It runs about twice as fast, and takes longer to compile.
"""

from enum import StrEnum
from typing import NamedTuple

from corewin_py.mars.layout import NANO_SIZE, NARROW_SIZE, STANDARD_SIZE
from corewin_py.redcode.rules import Rules


class Job(StrEnum):
    """What a variant is for, in the order in which a new user will want them."""

    PLACEMENT = "placement"
    DEBUG = "debug"
    TRACE = "trace"
    MATCH = "match"
    STATISTICS = "statistics"

    FAST_DEBUG = "fast_debug"
    FAST_TRACKING = "fast_tracking"
    DUEL = "duel"
    ANALYSIS = "analysis"
    DUEL_STATISTICS = "duel_statistics"
    MELEE_DEBUG = "melee_debug"
    MELEE = "melee"
    MELEE_STATISTICS = "melee_statistics"


# The job of each fast variant, and that of the general variant which can take its place.
_GENERAL_JOBS = {
    Job.FAST_DEBUG: Job.DEBUG,
    Job.FAST_TRACKING: Job.DEBUG,
    Job.MELEE_DEBUG: Job.DEBUG,
    Job.DUEL: Job.MATCH,
    Job.MELEE: Job.MATCH,
    Job.ANALYSIS: Job.STATISTICS,
    Job.DUEL_STATISTICS: Job.STATISTICS,
    Job.MELEE_STATISTICS: Job.STATISTICS,
}


class Variant(NamedTuple):
    """A specialisation of the kernel.

    Those for `limits` or a `volume` also keep X16's status byte, so that X16 needs none of its own.
    In a `narrow` one, fields and processes have 16 bits. A `standard` or `nano` one has its core size
    compiled in.
    """

    job: Job
    limits: bool = False
    volume: bool = False
    narrow: bool = False
    standard: bool = False
    nano: bool = False

    @property
    def name(self) -> str:
        return "-".join([self.job, *(field for field in self._fields[1:] if getattr(self, field))])

    @property
    def is_fast(self) -> bool:
        return self.job in _GENERAL_JOBS

    @property
    def general(self) -> "Variant":
        """The general variant that gives the same results."""
        return Variant(_GENERAL_JOBS.get(self.job, self.job), self.limits, self.volume)


PLACEMENT = Variant(Job.PLACEMENT)


def variant_for(job: Job, rules: Rules) -> Variant:
    """The fastest variant that does a job under these rules."""
    variant = Variant(job, needs_limits(rules), rules.shape is not None)
    # Each fast variant means more to compile, so they are kept for where they gain most.
    if not variant.is_fast or variant.volume or (variant.limits and rules.min_core_size is not None):
        return variant.general
    if rules.core_size > NARROW_SIZE:
        return variant if job in (Job.DUEL, Job.MELEE) and not variant.limits else variant.general
    size = rules.core_size if rules.min_core_size is None else None
    if job == Job.FAST_TRACKING and size != STANDARD_SIZE:
        return variant._replace(job=Job.FAST_DEBUG)
    has_standard = job == Job.DUEL or (job in (Job.MELEE, Job.ANALYSIS) and not variant.limits)
    return variant._replace(
        narrow=variant.general.job != Job.DEBUG,
        standard=size == STANDARD_SIZE and has_standard,
        nano=size == NANO_SIZE and job == Job.DUEL and not variant.limits,
    )


def needs_limits(rules: Rules) -> bool:
    """Whether these rules run on the variants for limits."""
    is_limited = bool({rules.read_limit, rules.write_limit} - {None, rules.core_size})
    return is_limited or (rules.dialect == "x16" and rules.shape is None)


def match_job(warriors: int, statistics: bool = False, brief: bool = False) -> Job:
    if statistics and brief:
        return Job.ANALYSIS if warriors == 2 else Job.STATISTICS
    if warriors < 2:
        return Job.STATISTICS if statistics else Job.MATCH
    if warriors == 2:
        return Job.DUEL_STATISTICS if statistics else Job.DUEL
    return Job.MELEE_STATISTICS if statistics else Job.MELEE


def debug_job(warriors: int, only_tracks: bool) -> Job:
    """The job of the debugger's fast loop. `only_tracks` means breakpoints that all only count."""
    if warriors > 2:
        return Job.MELEE_DEBUG
    return Job.FAST_TRACKING if only_tracks else Job.FAST_DEBUG


def variants_for(job: Job, rules: Rules) -> list[Variant]:
    """All that it takes to do a job at full speed under these rules."""
    return [PLACEMENT, variant_for(job, rules)]


def all_variants() -> list[Variant]:
    """Every variant, the commonest first."""
    kinds = [
        Rules(STANDARD_SIZE),
        Rules(64),
        Rules.preset("nano"),
        Rules(STANDARD_SIZE, read_limit=8),
        Rules(64, read_limit=8),
        Rules(NARROW_SIZE + 1),
        Rules(shape=(4, 4, 4)),
    ]
    variants = (variant_for(job, rules) for rules in kinds for job in Job if job != Job.PLACEMENT)
    return list(dict.fromkeys([PLACEMENT, *variants]))
