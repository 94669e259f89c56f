# (47), below sgd-constants.inc and K >= 1: the step sizes, and the bound on y[K].
let p = ϱ_s
real α >= (2*ω_s/ξ_s)^ϱ_s
real γ > 0
assume α/γ^ϱ_s <= αbar_s
use "steps-polynomial.inc"
let bound(y0) = 4*ζ_s*α^(1/(2*θ))*(K + γ)^(-ω_s) + y0*((K + γ)/γ)^(-2*ω_s)
