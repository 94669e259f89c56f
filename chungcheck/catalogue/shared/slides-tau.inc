# The staleness of Theorem 1 on the slides, for the N that is declared above this file.
real δ in (0, 1)
integer K >= 1
let τ = ceil(8*N/3*log(N*K/δ))
assume K > τ
