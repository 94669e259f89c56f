"""A claim compiled to vector code, to try points by the million.

It alone rewrites formulas, and nothing that it says is trusted: it only proposes points to the certifier.
"""
