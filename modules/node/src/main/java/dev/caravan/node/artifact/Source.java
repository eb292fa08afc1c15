package dev.caravan.node.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where an artifact comes from, read from {@code [KIND::]URL[//FOLDER][?OPTIONS]} and the block's options.
 *
 * @param location without the folder and the options
 * @param folder the part of a repository or archive that is wanted; empty for all
 * @param query its {@code name=value} pairs as they were written, since a signed URL must not change
 */
record Source(Kind kind, String location, String folder, List<String> query) {
    private static final Pattern FORCED = Pattern.compile("([A-Za-z0-9]+)::(.+)", Pattern.DOTALL);
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*)://.*", Pattern.DOTALL);
    private static final Pattern SCP_LIKE = Pattern.compile("[\\w.][\\w.-]*@[\\w.-]+:.+");
    private static final Pattern FORGE =
            Pattern.compile("((?:github\\.com|gitlab\\.com|bitbucket\\.org)/[^/]+/[^/]+?)(?:\\.git)?(?:/(.*))?");
    private static final Pattern UNFIT = Pattern.compile("[^A-Za-z0-9._~:/?#\\[\\]@!$&'()*+,;=%-]|%(?!\\p{XDigit}{2})");
    private static final Set<String> OWN_OPTIONS = Set.of("archive", "checksum", "filename");

    enum Kind {
        HTTP,
        GIT,
        S3
    }

    /** @throws IllegalArgumentException if it is of no kind that can be fetched */
    static Source parse(String written, Map<String, String> options) {
        Matcher forced = FORCED.matcher(written.strip());
        List<String> parts = List.of((forced.matches() ? forced.group(2) : written.strip()).split("\\?", 2));
        var query = new ArrayList<>(parts.size() == 2 ? List.of(parts.get(1).split("&", -1)) : List.<String>of());
        query.removeIf(pair -> pair.isEmpty() || options.containsKey(nameIn(pair)));
        options.forEach(
                (name, value) -> query.add(URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8)));

        String location = parts.getFirst();
        int split = location.indexOf("//", location.contains("://") ? location.indexOf("://") + 3 : 0);
        String folder = split < 0 ? "" : location.substring(split + 2);
        if (split >= 0) location = location.substring(0, split);
        Source found = detect(location, folder, List.copyOf(query));
        return forced.matches()
                ? new Source(kindOf(forced.group(1)), found.location, found.folder, found.query)
                : found;
    }

    /** Empty if it is not set. */
    String option(String name) {
        return query.stream()
                .filter(pair -> nameIn(pair).equals(name) && pair.contains("="))
                .map(pair -> URLDecoder.decode(escape(pair.substring(pair.indexOf('=') + 1)), UTF_8))
                .findFirst()
                .orElse("");
    }

    /** With the options that are meant for the server. */
    URI uri() {
        String passed = query.stream()
                .filter(pair -> !OWN_OPTIONS.contains(nameIn(pair)))
                .collect(Collectors.joining("&"));
        try {
            URI uri = new URI(escape(passed.isEmpty() ? location : location + "?" + passed));
            if (uri.getHost() == null) throw new IllegalArgumentException("its URL has no valid host");
            return uri;
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("its URL is not valid: " + e.getReason(), e);
        }
    }

    /** The last part of its path. */
    String fileName() {
        String path = uri().getPath();
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Takes the logins and the queries out of the URLs in a text. */
    static String withoutSecrets(String text) {
        return text.replaceAll("://[^/\\s]*@", "://").replaceAll("\\?\\S+", "");
    }

    @Override
    public String toString() {
        return withoutSecrets(location);
    }

    private static Source detect(String location, String folder, List<String> query) {
        Matcher scheme = SCHEME.matcher(location);
        if (scheme.matches()) return new Source(kindOf(scheme.group(1)), location, folder, query);
        if (SCP_LIKE.matcher(location).matches()) return new Source(Kind.GIT, location, folder, query);
        Matcher forge = FORGE.matcher(location);
        if (forge.matches()) {
            return new Source(
                    Kind.GIT, "https://" + forge.group(1) + ".git", requireNonNullElse(forge.group(2), folder), query);
        }
        if (location.matches("[^/]+\\.amazonaws\\.com/.*"))
            return new Source(Kind.S3, "https://" + location, folder, query);
        throw new IllegalArgumentException("its source is not a URL for HTTP, git or S3");
    }

    private static Kind kindOf(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "http", "https" -> Kind.HTTP;
            case "git", "ssh" -> Kind.GIT;
            case "s3" -> Kind.S3;
            default ->
                throw new IllegalArgumentException("Caravan fetches over HTTP, git and S3, and not \"" + name + "\"");
        };
    }

    private static String nameIn(String pair) {
        return pair.split("=", 2)[0];
    }

    /** People write spaces and other letters into URLs as they are. */
    private static String escape(String text) {
        return UNFIT.matcher(text)
                .replaceAll(match -> URLEncoder.encode(match.group(), UTF_8).replace("+", "%20"));
    }
}
