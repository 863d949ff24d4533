"""`python -m corewin_py` is the `corewin` command."""

import sys

from corewin_py.cli import main

if __name__ == "__main__":
    sys.exit(main())
