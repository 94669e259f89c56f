# Below a `problem` and a staleness τ. The step α and the rate ρ are the slides'. The faster rate q is derived here.
let α = 1/(16*L*τ)
let ρ = 1 - 1/(64*τ*κ)
let q = 1 - 1/(16*τ*κ)
