# y[k] is the expected gap of the method: all that the theorems use of it is (15) or (16).
sequence y >= 0
assume y[k+1] <= descent(y[k], step[k])  for k in 0..K-1
