# (42), below sgd-constants.inc and K >= 2: the step sizes, and the bound on y[K].
use "sgd-tuned.inc"
assume β >= ω_s/ξ_s
let step[k] = α
let bound(y0) = 2*ζ_s*β^ω_s*(log(K)/K)^ω_s + y0*K^(-β*ξ_s)
