"""Times and peak memory beside peers, as ratios within one run. `make bench` prints them all."""
