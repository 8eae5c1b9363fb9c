"""The real program, which dies at the first SQL statement that holds the text of its first argument."""

import os
import sqlite3
import sys

from japanese_learning_mcp.__main__ import main

fatal_text = sys.argv.pop(1)
real_connect = sqlite3.connect


def die_if_fatal(statement):
    if fatal_text in statement:
        os._exit(9)


def connect(*arguments, **options):
    conn = real_connect(*arguments, **options)
    # With so small a cache, uncommitted pages reach the file, and the next server has to roll them back.
    conn.execute("PRAGMA cache_size = 1")
    conn.set_trace_callback(die_if_fatal)
    return conn


sqlite3.connect = connect
main()
