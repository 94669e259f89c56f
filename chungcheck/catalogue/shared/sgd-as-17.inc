# (15) as a case of (17), below sgd.inc.
let ℓ1 = A*L/2
let ℓ2 = μ
let ℓ3 = L*σ^2/2
let τ = 2
let δ = 1
use "constants-17.inc"
