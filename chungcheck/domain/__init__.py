"""The admitted set of a claim, described once: what bounds each variable and each element.

Nothing here is trusted. A mistake can cost a counterexample, but the certifier rechecks every point.
"""
