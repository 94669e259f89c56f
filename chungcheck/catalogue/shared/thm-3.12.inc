# Theorem 3.12, below rr-constants.inc and K >= 2: the step sizes, and the bound on y[K].
real α in (0, αbar_r]
use "steps-cosine.inc"
let D1 = max(1, 2*p*π^2/θ)
let D2 = 4*(π^2/4)^(p/θ)*(ζbar_r^(2*p*ϱ_r + ϱ_r)/(μ/2)^(2*p*ω_r))^(1/(2*p + ϱ_r))
let forgetting = exp(-ξbar_r*α^(1/ϱ_r)*N^(1/(2*θ) - 1)*K/2^max(1, p/ϱ_r))
let bound(y0) = max(2*ζbar_r^ϱ_r/(μ/2)^ω_r*(2*D1/(θ*sqrt(N)*K))^ω_r,
        D2*(α/sqrt(N))^(ω_r/(2*p + ϱ_r))*(2*D1/(θ*sqrt(N)*K))^(2*p*ω_r/(2*p + ϱ_r)))
    + y0*forgetting
# The least K of (52).
let K52 = Nθ*2^max(1, p/ϱ_r)*ω_r*log(sqrt(N)*K)/(ξbar_r*α^(1/ϱ_r))
