#!/bin/sh
# For tests that compile a port many times: -O3 and forced inlining take up to ten times as long,
# and change no bit under strict. Without the second flag gcc would not fuse multiply-adds.
exec cc "$@" -O1 -fexpensive-optimizations -Dalways_inline=unused
