# Recursion (17) for the results that admit ℓ1 = 0.
real ℓ1 >= 0
use "recursion-17.inc"
