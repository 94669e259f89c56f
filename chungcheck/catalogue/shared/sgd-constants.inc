# (29) and (31), from L, μ, θ, A and σ, which are declared above this file.
let ϱ_s = 2*θ/(4*θ - 1)
let ω_s = 1/(4*θ - 1)
let ζ_s = max(2*θ - 1, (L*σ^2/(2*μ))^(1/(2*θ)))
let ξ_s = θ*μ*ζ_s^(2*θ - 1)
# The first cap divides by A, and asks nothing where A = 0.
let αbar_s = if A = 0 then min(ξ_s^(-ϱ_s), 1/L)
    else min((2*θ*(2*θ - 1)^(2*θ - 1)*μ/(A*L))^(2*θ), ξ_s^(-ϱ_s), 1/L)
# The right side of (15), at the value v and the step size s.
let descent(v, s) = (1 + A*L*s^2/2)*v - μ*s*v^(2*θ) + L*σ^2*s^2/2
