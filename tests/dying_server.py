"""The real server on stdio, which dies at the first SQL statement that holds the text on the command line."""

import os
import sqlite3
import sys

from japanese_learning_mcp import server

real_connect = sqlite3.connect


def die_if_fatal(statement):
    if sys.argv[1] in statement:
        os._exit(9)


def connect(*arguments, **options):
    conn = real_connect(*arguments, **options)
    # With so small a cache, uncommitted pages reach the file, and the next server has to roll them back.
    conn.execute("PRAGMA cache_size = 1")
    conn.set_trace_callback(die_if_fatal)
    return conn


sqlite3.connect = connect
server.main()
