package dev.caravan.drivers.docker;

/**
 * An image as a job names it.
 *
 * @param version a tag, or a digest such as {@code sha256:...}
 */
record ImageName(String repository, String version) {
    static final String HUB = "index.docker.io";

    static ImageName parse(String written) {
        String text = written.replaceFirst("^https://", "");
        int at = text.indexOf('@');
        if (at >= 0) return new ImageName(parse(text.substring(0, at)).repository, text.substring(at + 1));
        int colon = text.lastIndexOf(':');
        return colon > text.lastIndexOf('/')
                ? new ImageName(text.substring(0, colon), text.substring(colon + 1))
                : new ImageName(text, "latest");
    }

    boolean isLatest() {
        return version.equals("latest");
    }

    /** The host, and perhaps port, that it is pulled from. */
    String registry() {
        String first = repository.substring(0, Math.max(0, repository.indexOf('/')));
        boolean isHost = first.contains(".") || first.contains(":") || first.equals("localhost");
        return isHost ? hostOf(first) : HUB;
    }

    /** The registry that a key of Docker's configuration file means, which may be a URL. */
    static String hostOf(String address) {
        String host = address.replaceFirst("^https?://", "").replaceFirst("/.*", "");
        return host.equals("docker.io") || host.equals("registry-1.docker.io") ? HUB : host;
    }

    @Override
    public String toString() {
        return repository + (version.contains(":") ? "@" : ":") + version;
    }
}
