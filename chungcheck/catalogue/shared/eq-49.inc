# (49), below rr-constants.inc and K >= 3: the step sizes, and the bound on y[K].
let p = ϱ_r
real β >= 2*ω_r/ξbar_r
let tuning = β*log(sqrt(N)*K)*Nθ
let α = tuning^ϱ_r
# γ is any multiple of its least value. That value grows with K, and a rate holds the multiple fixed.
real stretch >= 1
let γ = stretch*tuning/αbar_r^(1/ϱ_r)
assume K >= 2*γ
use "steps-polynomial.inc"
let bound(y0) = 4*ζbar_r*β^ω_r*(log(sqrt(N)*K)/(sqrt(N)*(K + γ)))^ω_r + y0*(sqrt(N)*K)^(-2*ω_r)
