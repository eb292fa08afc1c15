# Runs the program by the name that was typed, so that ./caravan and a link named nomad complete too.
_caravan() {
  mapfile -t COMPREPLY < <(COMP_LINE=${COMP_LINE:0:COMP_POINT} "${1/#\~/$HOME}" 2>/dev/null)
}
complete -o default -F _caravan caravan
