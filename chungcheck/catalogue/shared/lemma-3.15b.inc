# The hypotheses of Lemma 3.15(b).
let u2 = (τ - 1)/((2*θ - 1)*τ + 1)
assume p = ϱ
assume α/γ^p <= cap
assume α >= (2*u2/ξ)^ϱ
