# The step sizes of (38), below sgd-constants.inc and K >= 2.
use "sgd-tuned.inc"
use "steps-cosine.inc"
assume β >= 2^max(1, p/ϱ_s)*ω_s/ξ_s
