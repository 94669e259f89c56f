# What section 3.2 derives from ℓ1, ℓ2, ℓ3, τ, δ and θ, which are declared above this file.
let ϱ = 2*θ/((2*θ - 1)*τ + 1)
let ω = (τ - 1)/((2*θ - 1)*τ + 1)
let pθ = (2*θ - 1)^(2*θ - 1)
let ζ = max((2*θ - 1)*δ, (ℓ3/ℓ2)^(1/(2*θ)))
let ξ = θ*ℓ2*ζ^(2*θ - 1)
# The cap (27). Its first part divides by ℓ1, and asks nothing where ℓ1 = 0.
let cap = if ℓ1 = 0 then ξ^(-ϱ) else min((θ*pθ*ℓ2*δ^(2*θ - 1)/ℓ1)^(2*θ/(τ - 1)), ξ^(-ϱ))
# The right side of (17), at the value v and the step size s.
let next(v, s) = (1 + ℓ1*s^τ)*v - ℓ2*s*v^(2*θ) + ℓ3*s^τ
