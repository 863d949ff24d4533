"""A battle told as creatures. Nothing here draws.

`scene.read_scene` turns the debugger's position into a `Scene`. A `show.Show` adds wall time, and gives
the `frame.Frame` that either view paints.
"""
