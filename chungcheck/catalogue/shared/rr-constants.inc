# (30) and (31), from L, μ, θ, A, σ and N, which are declared above this file.
let ϱ_r = θ/(3*θ - 1)
let ω_r = 1/(3*θ - 1)
let ζbar_r = max(2*θ - 1, (L^2*σ^2/μ)^(1/(2*θ)))
let ξbar_r = θ*μ*ζbar_r^(2*θ - 1)/2
let Nθ = N^(1 - 1/(2*θ))
# The first cap divides by A, and asks nothing where A = 0.
let αbar_r = if A = 0 then min((Nθ/ξbar_r)^ϱ_r, 1/(2*L))
    else min((θ*(2*θ - 1)^(2*θ - 1)*μ*N^(1/(2*θ))/(A*L^2))^θ, (Nθ/ξbar_r)^ϱ_r, 1/(2*L))
# The right side of (16), at the value v and the step size s.
let descent(v, s) = (1 + A*L^2*s^3/(2*N))*v - μ*s/2*v^(2*θ) + L^2*σ^2*s^3/(2*N)
