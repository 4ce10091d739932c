# Error against time, for carom and IAS15.
set multiplot layout 1,2
set linetype 3 linecolor "#e0802b" linewidth 1 pointtype 4 pointsize 2 dashtype 3
set key below vertical maxrows 1 samplen 2 height 0.7 font ",12"
set xlabel "seconds"
set ylabel "median error (m)"
set format x "%g"

set title "A planet with 199 moons"
panel = "moons"
plot @curves

set title "A cluster of 300"
panel = "cluster"
plot @curves
unset multiplot
