# The plots of docs/accuracy.md, from the tables that `measure` leaves in the current folder.
set terminal pngcairo size 1000,450 font "DejaVu Sans,14" linewidth 1.3 pointscale 1.8
set border 3 linecolor "#666666"
set tics nomirror
unset mxtics
unset mytics
set grid linetype 1 linewidth 0.5 linecolor "#e4e4e4"
set key top left Left reverse
set linetype 1 linecolor "#2f6fc0" linewidth 2 pointtype 7 pointsize 0.5
set linetype 2 linecolor "#e0802b" linewidth 2 pointtype 5 pointsize 0.5
set linetype 3 linecolor "#3d9a57" linewidth 2 pointtype 9 pointsize 0.6
set linetype 4 linecolor "#777777" linewidth 1.5

set output "convergence.png"
set logscale xy
set format xy "%.0e"
set xtics 100
set ytics 100
set xlabel "--tolerance"
set ylabel "error of position (m)"
plot "convergence.dat" using 1:2 with linespoints title "binary, 10 orbits", \
     "" using 1:3 with linespoints title "400 discs, median", \
     "" using 1:1 with lines linetype 4 dashtype 2 title "the tolerance"

set output "drift.png"
unset logscale x
set format x "%g"
set xtics autofreq
set key outside top center horizontal
set xlabel "time (s)"
set ylabel "relative change of energy"
# A change of exactly 0 is drawn at the bottom.
shown(change) = change > 1e-17 ? change : 1e-17
plot "drift-orbit.dat" using 1:(shown($2)) with points title "figure eight", \
     "drift-gas.dat" using 1:(shown($2)) with points title "gas", \
     "drift-gravity.dat" using 1:(shown($2)) with points title "gas with gravity"

set output "chaos.png"
set key inside bottom right vertical title "area fraction"
set ytics 1e-16, 1e4
set ylabel "median distance (m)"
plot for [fraction in "0.6 0.3 0.1"] "chaos-".fraction.".dat" with lines title fraction

set output "gas.png"
unset logscale
set format xy "%g"
set ytics autofreq
set multiplot layout 1,2
set key top right notitle samplen 2
set xtics 1
set xlabel "speed (m/s)"
set ylabel "density"
plot [0:4.5] [0:0.8] x * exp(-x**2 / 2) linetype 4 title "Maxwell", \
     "maxwell.dat" with points linetype 1 title "carom"
set xtics 250
set xlabel "time (s)"
set ylabel "kT (J)"
plot [0:1000] [0:1.05] "cooling.dat" using 1:3 with lines linetype 4 title "Haff", \
     "cooling.dat" with points linetype 1 title "carom"
unset multiplot
