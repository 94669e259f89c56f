# (44), below rr-constants.inc and K >= 2: the step sizes, and the bound on y[K].
use "rr-tuned.inc"
assume β >= ω_r/ξbar_r
let step[k] = α
let bound(y0) = 2*ζbar_r*(β*log(sqrt(N)*K)/(sqrt(N)*K))^ω_r + y0*(sqrt(N)*K)^(-β*ξbar_r)
