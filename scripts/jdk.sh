# shellcheck shell=bash
# Sourced by the launcher and the Maven wrapper.

is_jdk_25() {
  [[ -x $1/bin/javac ]] && grep -qs '^JAVA_VERSION="25[."]' "$1/release"
}

# Prints the home of a JDK 25, wherever the default `java` points.
find_jdk() {
  local home on_path
  on_path=$(readlink -f "$(command -v javac)" 2>/dev/null || true)
  for home in "${CARAVAN_JAVA_HOME:-}" "${JAVA_HOME:-}" "${on_path%/bin/javac}" \
    /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    "${HOME:-}"/.local/share/mise/installs/java/*; do
    if is_jdk_25 "$home"; then
      echo "$home"
      return
    fi
  done
  echo "Caravan needs a JDK 25: install one (such as the package openjdk-25-jdk-headless), or set JAVA_HOME to it." >&2
  return 1
}
