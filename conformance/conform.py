#!/usr/bin/env python3
"""Check a soccer server against recordings of rcssserver 19.0.0. See README.md."""

import sys

from kit.cli import main

sys.exit(main())
