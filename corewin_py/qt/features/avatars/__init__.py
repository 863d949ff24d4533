"""The Avatars dock, and its two views of the frames that `corewin_py.avatars` makes."""
