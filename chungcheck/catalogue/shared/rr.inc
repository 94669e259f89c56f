# The constants of Assumptions 3.2 and 3.4. N is declared above this file.
real L, μ, σ, A > 0
real θ in [1/2, 1]
use "rr-constants.inc"
