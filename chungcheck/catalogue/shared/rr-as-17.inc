# (16) as a case of (17), below rr.inc.
let ℓ1 = A*L^2/(2*N)
let ℓ2 = μ/2
let ℓ3 = L^2*σ^2/(2*N)
let τ = 3
let δ = N^(-1/(2*θ))
use "constants-17.inc"
