from support.core_docks import show_core  # noqa: F401
