# The α that Theorems 3.11 and 3.13 tune to θ and K. Each has its own lower bound on β.
real β > 0
let α = (β*log(K)/K)^ϱ_s
assume K >= β*log(K)/αbar_s^(1/ϱ_s)
