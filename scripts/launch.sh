# shellcheck shell=bash
# The part of the launcher that a checkout and a package share. Sourced with the command's words as arguments.
#
# CARAVAN_JAVA_OPTS adds JVM options, such as -Xmx8g for a large server. To choose another collector
# for an agent, turn its own off first: -XX:-UseG1GC -XX:+UseZGC.

words=("$@")

# Snapshots and debug archives need libraries that the CLI's JVM goes without.
case "${1:-} ${2:-}" in
  "agent "* | "simulate "* | "operator snapshot" | "operator debug") kind=agent ;;
  *) kind=cli ;;
esac

# The JVM reads arguments and file names by the locale, and would mangle all but ASCII in the C one.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
  C | POSIX) if [[ -n ${LC_ALL:-} ]]; then export LC_ALL=C.UTF-8; else export LC_CTYPE=C.UTF-8; fi ;;
esac

# launch JAVA FOLDER [JVM OPTION...], where the folder holds KIND.options.
launch() {
  local more_options
  read -ra more_options <<<"${CARAVAN_JAVA_OPTS:-}"
  exec "$1" "@$2/$kind.options" "${@:3}" "${more_options[@]}" dev.caravan.cli.Main "${words[@]}"
}
