# Theorem 3.11, below sgd-constants.inc and K >= 2: the step sizes, and the bound on y[K].
real α in (0, αbar_s]
use "steps-cosine.inc"
let D = max(1, p*π^2/θ)
let bound(y0) = max(2*ζ_s^ϱ_s/μ^ω_s*(2*D/(θ*K))^ω_s,
        4*(π/2)^(p/θ)*(ζ_s^(2*p*ϱ_s + ϱ_s)*α^ω_s/μ^(2*p*ω_s))^(1/(2*p + ϱ_s))
        *(2*D/(θ*K))^(2*p*ω_s/(2*p + ϱ_s)))
    + y0*exp(-ξ_s*α^(1/ϱ_s)/2^max(1, p/ϱ_s)*K)
