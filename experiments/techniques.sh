#!/usr/bin/env bash
# Plays each of the built-in team's techniques on against off, and prints the results.
# Usage: experiments/techniques.sh [FOLDER [MATCHES]]. Run it again to go on where it stopped.
set -euo pipefail
folder=${1:-techniques}
matches=${2:-200}
fuss=${FUSS:-fuss}
mkdir -p "$folder"

# A name, and the switches that are on for one team and off for the other.
compare() {
    local name=$1
    shift
    printf 'techniques.%s = true\n' "$@" >"$folder/$name-on.toml"
    printf 'techniques.%s = false\n' "$@" >"$folder/$name-off.toml"
    "$fuss" soccer batch --left "$folder/$name-on.toml" --right "$folder/$name-off.toml" \
        --matches "$matches" --seed 20000 --run-dir "$folder/$name" server::game_logging=off
}

for technique in goalie mark_analyzer set_play_marking repulsion ball_error_network potential_field; do
    compare "$technique" "$technique"
done
compare central_potential_field potential_field potential_favours_centre
