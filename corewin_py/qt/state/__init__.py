"""What the window's parts share: the battle, the selection, settings, the theme and the actions."""
