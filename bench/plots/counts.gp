# Time and error against the number of bodies. After each curve comes the same with a speck added.
set linetype 3 linecolor "#e0802b" linewidth 2 pointtype 7
set linetype 2 linecolor "#2f6fc0" linewidth 1 pointtype 6 pointsize 2 dashtype 3
set linetype 4 linecolor "#e0802b" linewidth 1 pointtype 6 pointsize 2 dashtype 3
set multiplot layout 1,2
set key below vertical maxrows 2 samplen 2 height 0.7 font ",12"
set xlabel "bodies"
set xrange [1.6:2600]
set xtics 2, 4
set format x "%g"

set ylabel "seconds"
panel = "time"
plot @curves

set ylabel "median error (m)"
panel = "error"
plot @curves
unset multiplot
