# shellcheck shell=bash
# Sourced by dev and .ci/run, with $root set to the checkout. Caches lie outside the checkout and
# their keys leave out its path, so a fresh clone in another folder finds them warm.

export CAROM_CACHE=${CAROM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/carom}

# ccache makes the paths below this folder relative.
export CCACHE_BASEDIR=${root:?}
# The price: debug information may name the build folder of the checkout that compiled a file first.
export CCACHE_NOHASHDIR=1
