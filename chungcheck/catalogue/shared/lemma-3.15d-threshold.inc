# Our threshold for γ in Lemma 3.15(d): what section D.1 needs to simplify (21).
# The first line makes the next two hardest at k = 0.
assume log(γ) >= 2*θ/((2*θ - 1)*(τ - 1))
assume ℓ1*α^(τ - 1)*log(γ) <= θ*ℓ2*γ^(τ - 1)
assume ℓ3*α^(τ - 1)*log(γ)^(2*θ/(2*θ - 1)) <= ℓ2*γ^(τ - 1)
assume α*θ*ℓ2 <= γ*log(γ)
