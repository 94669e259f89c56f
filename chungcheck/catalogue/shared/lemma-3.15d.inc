# The hypotheses of Lemma 3.15(d) but the one on γ, and its bound.
assume θ > 1/2
assume p = 1
assume α >= 2/(θ*(2*θ - 1)*ℓ2)
let bound(k, y0) = 4*log(k + 1 + γ)^(-1/(2*θ - 1)) + y0*(log(k + 1 + γ)/log(γ))^(-α*θ*ℓ2)
