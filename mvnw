#!/usr/bin/env bash
# Runs the Maven version in .mvn/maven-version on a JDK 25. The first call has the machine's own
# Maven fetch it, so that the user's mirrors and proxies apply.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=scripts/jdk.sh
source "$root/scripts/jdk.sh"
JAVA_HOME=$(find_jdk)
export JAVA_HOME

version=$(<"$root/.mvn/maven-version")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/caravan
maven=$cache/apache-maven-$version

fetch_maven() (
  if ! command -v mvn >/dev/null; then
    echo "Building Caravan needs Maven: install any version (such as the package maven)." >&2
    exit 1
  fi
  mkdir -p "$cache"
  download=$(mktemp -d "$cache/download.XXXXXX")
  trap 'rm -rf "$download"' EXIT
  cd "$download"
  MAVEN_OPTS="-Xmx256m --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow" \
    mvn -B -q org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy -DoutputDirectory=. \
    -Dartifact="org.apache.maven:apache-maven:$version:tar.gz:bin" >&2
  tar -xzf apache-maven-*.tar.gz
  mv -T "apache-maven-$version" "$maven" 2>/dev/null || [[ -d $maven ]] # another call may have won
)

[[ -d $maven ]] || fetch_maven
exec "$maven/bin/mvn" "$@"
