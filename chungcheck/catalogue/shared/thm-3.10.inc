# Theorem 3.10, below rr-constants.inc and K >= 1: the step sizes, and the bound on y[K].
real α in (0, αbar_r]
use "steps-exponential.inc"
let forgetting = exp(-ϱ_r*ξbar_r*α^(1/ϱ_r)/(p*Nθ)*(1 - (β/K)^(p/ϱ_r))*K/log(K/β))
let bound(y0) = 4*max(ζbar_r^ϱ_r/(μ/2)^ω_r*(2*p*log(K/β)/(θ^2*sqrt(N)*K))^ω_r,
        ζbar_r*α^(1/θ)/N^(1/(2*θ))*(β/K)^(p/θ))
    + y0*forgetting
