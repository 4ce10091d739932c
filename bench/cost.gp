# Cost against size. Usage: gnuplot -c cost.gp TABLE PICTURE, where the table's first row has the
# names, its first column the sizes, and the others nanoseconds.
set terminal pngcairo size 1000,450 font "DejaVu Sans,14" linewidth 1.3
set output ARG2
set datafile separator tab
set border 3 linecolor "#666666"
set tics nomirror
set grid linetype 1 linewidth 0.5 linecolor "#e4e4e4"
set key outside right top Left reverse
set linetype 1 linecolor "#2f6fc0" linewidth 2 pointtype 7
set linetype 2 linecolor "#e0802b" linewidth 2 pointtype 5
set linetype 3 linecolor "#3d9a57" linewidth 2 pointtype 9
set linetype 4 linecolor "#777777" linewidth 2 pointtype 13
set logscale x
unset mxtics
set format x "10^{%T}"
set xrange [800:1.25e6]
set yrange [0:*]
set xlabel "bodies"
set ylabel "nanoseconds"
plot for [curve=2:*] ARG1 using 1:curve with linespoints title columnheader
