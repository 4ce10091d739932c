"""Prints the seconds that it takes to open a trace and load all its events.

usage: events_to_numpy.py TRACE
"""

import sys
import time

import carom

started = time.perf_counter()
events = carom.Trace(sys.argv[1]).events()
print(time.perf_counter() - started)
