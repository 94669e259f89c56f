# The right side of (50), from the gap y0 at the start and a sum of step sizes. μ and θ are declared above.
let bound(y0, total) = if θ = 1/2 then y0*exp(-μ*total)
    else (y0^(1 - 2*θ) + (2*θ - 1)*μ*total)^(-1/(2*θ - 1))
