# Theorem 3.9, below sgd-constants.inc and K >= 1: the step sizes, and the bound on y[K].
real α in (0, αbar_s]
use "steps-exponential.inc"
let bound(y0) = 4*max(ζ_s^ϱ_s/μ^ω_s*(p*log(K/β)/(θ^2*K))^ω_s, ζ_s*α^(1/(2*θ))*(β/K)^(p/(2*θ)))
    + y0*exp(-ϱ_s*ξ_s*α^(1/ϱ_s)/p*(1 - (β/K)^(p/ϱ_s))*K/log(K/β))
