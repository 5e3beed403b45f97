"""The `playalike` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler only takes note of Ctrl-C, and would run once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return 0 if _native.main(["playalike", *sys.argv[1:]]) else 1


if __name__ == "__main__":
    sys.exit(main())
