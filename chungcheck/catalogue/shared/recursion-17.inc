# The parameters of recursion (17), and the constants that section 3.2 derives from them.
# Each claim declares ℓ1 above this file, since some results admit ℓ1 = 0 and some do not.
real ℓ2, ℓ3, δ > 0
real θ in [1/2, 1]
real τ > 1
use "constants-17.inc"
