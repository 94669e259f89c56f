# N is fixed (m = 0) or grows with K (m = 1), so that a rate answers for its dependence on N too.
integer N0 >= 1
integer m in [0, 1]
let N = N0*K^m
search N0 in [1, 8]
