# What the rate of Theorem 3.10 assumes, below thm-3.10.inc.
assume p >= ϱ_r
assume K/log(K/β) >= 2*p*log(sqrt(N)*K)/(θ*ξbar_r*α^(1/ϱ_r))*Nθ
assume K >= 2*β
