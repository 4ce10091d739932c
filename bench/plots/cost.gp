# Cost against size.
set key outside right top
set format y "%g"
set xrange [800:1.25e6]
set yrange [100:*]
set ytics (100, 300, 1000, 3000, 10000, 30000)
set xlabel "bodies"
set ylabel "nanoseconds"
panel = "time"
plot @curves
