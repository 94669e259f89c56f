# (43), below rr-constants.inc and K >= 2: the step sizes, and the bound on y[K].
real α in (0, αbar_r]
let step[k] = α
let bound(y0) = 2*ζbar_r*α^(1/θ)/N^(1/(2*θ)) + y0*exp(-ξbar_r*α^(1/ϱ_r)*K/Nθ)
