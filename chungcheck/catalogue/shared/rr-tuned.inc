# The α that Theorems 3.12 and 3.14 tune to θ, N and K. Each has its own lower bound on β.
real β > 0
let α = (β*log(sqrt(N)*K)/K*Nθ)^ϱ_r
assume K >= β*log(sqrt(N)*K)*Nθ/αbar_r^(1/ϱ_r)
