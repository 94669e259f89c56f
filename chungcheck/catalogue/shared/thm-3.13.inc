# (41), below sgd-constants.inc and K >= 2: the step sizes, and the bound on y[K].
real α in (0, αbar_s]
let step[k] = α
let bound(y0) = 2*ζ_s*α^(1/(2*θ)) + y0*exp(-ξ_s*α^(1/ϱ_s)*K)
