# Exponential step sizes, for the α and K that are declared above this file.
real p > 0
real β in (0, K)
let γ = (β/K)^(p/K)
let step[k] = α*γ^k
