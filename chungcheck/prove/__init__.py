"""Proofs for the whole declared domain. Only `attempt` is imported by the rest, and it loads no solver.

A claim becomes statements without quantifiers (induction, instances), those become polynomial inequalities
(algebra, exponentials, facts), and z3 decides them (solver). `boxes` is a second route, in Arb alone.
"""
