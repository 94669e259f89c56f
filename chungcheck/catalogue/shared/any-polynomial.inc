# The setting of (46) and (48), below sgd-as-17.inc or rr-as-17.inc.
real p, α, γ > 0
use "steps-polynomial.inc"
use "descends.inc"
let exponent = if θ = 1/2 then p*(τ - 1) else min(p*(τ - 1)/(2*θ), (1 - p)/(2*θ - 1))
use "moderate.inc"
