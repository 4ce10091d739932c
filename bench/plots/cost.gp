# Cost against size.
set key outside right top
unset logscale y
set format y "%g"
set xrange [800:1.25e6]
set yrange [0:*]
set xlabel "bodies"
set ylabel "nanoseconds"
panel = "time"
plot @curves
