# Polynomial step sizes, for the α, γ and p that are declared above this file.
let step[k] = α/(k + γ)^p
