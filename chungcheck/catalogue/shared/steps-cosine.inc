# Cosine step sizes, for the α and K that are declared above this file.
real p > 0
let step[k] = α*((1 + cos(k*π/K))/2)^p
