# The step sizes of (40), below rr-constants.inc and K >= 2.
use "rr-tuned.inc"
use "steps-cosine.inc"
assume β >= 2^max(1, p/ϱ_r)*ω_r/ξbar_r
