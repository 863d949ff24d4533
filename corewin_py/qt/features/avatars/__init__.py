"""The Avatars dock, with a flat view and a 3-D view of the frames that `corewin_py.avatars` makes."""
