#!/bin/sh
# For tests that compile a port once for each planted bug: -O3 takes up to five times as long.
exec cc "$@" -O2
