"""Looking for the points that break a claim, and for those at which it is tightest.

Budgets are counted in work, whose unit is about a nanosecond. Unlike the clock, work is the same on every
run, so a seed reproduces a search.
"""
