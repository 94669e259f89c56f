# The setting of Theorem 2.1, below K. s[k], t[k] and r[k] are the values of s, t and r at b[k].
sequence a, b
sequence s >= 1
sequence r > 0
let t[k] = s[k]/r[k]
assume a[k+1] <= (1 - 1/s[k])*a[k] + 1/t[k]  for k in 0..K
