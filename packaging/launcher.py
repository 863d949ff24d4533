"""What the stand-alone folder's programs run."""

import sys
from pathlib import Path

from corewin_py.cli import main, mars_main

if __name__ == "__main__":
    sys.exit(mars_main() if Path(sys.executable).stem == "corewin-mars" else main())
