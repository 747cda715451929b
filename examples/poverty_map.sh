#!/usr/bin/env bash
# poverty_map.sh INDICATORS.csv: countries on a map, in the manner of Kohonen's World Poverty Map.
set -euo pipefail
PATH=$(dirname "$0")/../build:$PATH

retino som "$1" -o countries.retino --shape 9x13 --hex --scale standard --epochs 30 --plot countries.png
retino apply countries.retino "$1" -o countries.csv --colors
retino report countries.retino -o countries.html
