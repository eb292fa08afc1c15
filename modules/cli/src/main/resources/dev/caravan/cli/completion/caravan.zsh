#compdef caravan
_caravan() {
  local -a found
  found=(${(f)"$(COMP_LINE="${words[1,CURRENT-1]} $PREFIX" ${~words[1]} 2>/dev/null)"})
  compset -P 1 '-*='
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _caravan ]]; then _caravan "$@"; else compdef _caravan caravan; fi
