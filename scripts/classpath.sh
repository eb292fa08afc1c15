# shellcheck shell=bash
# Sourced by the scripts that run test code for long. They run it from a copy, so that a build meanwhile disturbs nothing.
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." || exit
# shellcheck source=scripts/jdk.sh
source scripts/jdk.sh
jdk=$(find_jdk)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT

# Compiles a module's tests, copies them and all that they need into $copy, and sets $classpath.
copy_classpath() {
  local module=modules/$1 entries entry number=0
  ./mvnw -B -q -Dquick -pl "$module" -am test-compile dependency:build-classpath \
    -Dmdep.outputFile=target/test.classpath >&2
  IFS=: read -ra entries < <(cat "$module/target/test.classpath" && echo)
  classpath=
  for entry in "$module"/target/{test-classes,classes} "${entries[@]}"; do
    [[ -e $entry ]] || continue
    cp -r "$entry" "$copy/$((++number))-${entry##*/}"
    classpath+=${classpath:+:}$copy/$number-${entry##*/}
  done
}

run_java() {
  local extra
  read -ra extra <<<"${JAVA_OPTS:-}"
  "$jdk/bin/java" -Xmx512m -XX:+UseSerialGC -Dslf4j.internal.verbosity=ERROR "${extra[@]}" "$@"
}
