import sys

from whatloads.cli import main

sys.exit(main())
