# The hypotheses of Lemma 3.15(c).
let u3 = (1 - p)/(2*θ - 1)
assume θ > 1/2
assume ϱ < p < 1
assume α >= 2*u3/(θ*ℓ2)
assume γ >= max((α^(τ - 1)*ℓ1/(θ*ℓ2))^(1/(τ*p - 1)), (α^(τ - 1)*ℓ3/ℓ2)^(1/(τ*p - u3 - 1)), α*θ*ℓ2)
