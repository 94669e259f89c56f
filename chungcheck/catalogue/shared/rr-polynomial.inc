# The setting of (48), in which N is fixed.
integer N >= 1
use "rr.inc"
use "rr-as-17.inc"
use "any-polynomial.inc"
