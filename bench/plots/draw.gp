# Sets up what the plots share, then runs the script of one. The folder has a table for each panel,
# and a table has a block for each curve: its name, then a row for each point.
# Usage: gnuplot -c draw.gp SCRIPT PICTURE FOLDER
set terminal pngcairo size 1000,450 font "DejaVu Sans,14" linewidth 1.3
set output ARG2
set datafile separator tab
set border 3 linecolor "#666666"
set tics nomirror
set grid linetype 1 linewidth 0.5 linecolor "#e4e4e4"
set key Left reverse
set linetype 1 linecolor "#2f6fc0" linewidth 2 pointtype 7
set linetype 2 linecolor "#e0802b" linewidth 2 pointtype 5
set linetype 3 linecolor "#3d9a57" linewidth 2 pointtype 9
set linetype 4 linecolor "#777777" linewidth 2 pointtype 13
set logscale xy
unset mxtics
unset mytics
set format "10^{%T}"

# A script names a panel, then says `plot @curves`.
folder = ARG3
table(panel) = folder . "/" . panel . ".tsv"
curves = "for [curve=0:*] table(panel) index curve using 1:2 with linespoints title columnheader(1)"
load ARG1
