from support.booting import player  # noqa: F401
from support.core_docks import show_core  # noqa: F401
