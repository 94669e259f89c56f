# The constants of Assumptions 3.1 and 3.4. Section 3.2 assumes ℓ3 > 0 from there on, so σ > 0.
real L, μ, σ > 0
real A >= 0
real θ in [1/2, 1]
use "sgd-constants.inc"
