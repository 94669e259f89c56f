"""A claim on one line, with `; ` between its statements."""

import chungcheck


def one_line(text):
    return chungcheck.parse("claim t\n" + text.replace("; ", "\n"))
