# The hypotheses of Lemma 3.15(a).
let u1 = p*(τ - 1)/(2*θ)
assume p < ϱ
assume α/γ^p <= cap
assume γ >= (2*u1/(ξ*α^(1/ϱ)))^(1/(1 - p/ϱ))
