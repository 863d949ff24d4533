"""The model behind the Avatars view, which draws each warrior as a creature. It imports no Qt.

`scene.read_scene` turns the debugger's position into a `Scene`. `animation.Animation` moves from one scene to
the next in real time, and produces the `frame.Frame` that the flat view or the 3-D view paints.
"""
