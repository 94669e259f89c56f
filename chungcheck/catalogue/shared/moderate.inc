# Where a rate is measured. With constants far from 1 the allowed steps are so small that no feasible K shows it.
search L, σ in [1/2, 1]
search μ in [1, 2]
search A in [1/8, 1]
