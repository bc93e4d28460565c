#!/usr/bin/env bash
# Prints the processor time, in milliseconds, that the demo's main thread takes for each action, drawing included.
# Usage: demo.sh PROGRAM TRIPS. It needs Linux, xdotool, and an X display with a window manager.
set -euo pipefail

"$1" --trips "$2" 2>/dev/null &
demo=$!
trap 'kill $demo' EXIT

used() { echo $(($(cut -d' ' -f1 "/proc/$demo/schedstat") / 1000000)); }

rest() {
  local before=-1
  while [ "$(used)" != "$before" ]; do
    before=$(used)
    sleep 0.2
  done
}

point() { xdotool mousemove --window "$window" "$1" "$2" && rest; }
click() { point "$1" "$2" && xdotool click 1 && rest; }

# Usage: measure NAME XDOTOOL-COMMAND...
measure() {
  local start
  start=$(used)
  xdotool "${@:2}"
  rest
  echo "$1: $(($(used) - start))"
}

window=$(xdotool search --sync --onlyvisible --pid $demo)
rest
echo "Start: $(used)"
click 220 290
measure "Select the next trip" key Down
measure "Page down" key Next
measure "Delete a trip" key Delete
measure "Undo that" key ctrl+z
click 600 285
xdotool key a && rest
measure "Type a letter of a city" key a
point 202 121
measure "Sort by city" click 1
click 600 285
measure "Type a letter of a city, sorted by city" key a
point 328 121
measure "Sort by price" click 1
click 220 80
measure "Search for a first letter" key o
measure "Search for a second letter" key r
measure "Delete that letter" key BackSpace
