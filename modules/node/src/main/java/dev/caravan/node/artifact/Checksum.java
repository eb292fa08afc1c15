package dev.caravan.node.artifact;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a download must hash to. */
record Checksum(String algorithm, String hex) {
    private static final Map<String, String> BY_NAME =
            Map.of("md5", "MD5", "sha1", "SHA-1", "sha256", "SHA-256", "sha512", "SHA-512");
    private static final Map<Integer, String> BY_LENGTH = Map.of(32, "MD5", 40, "SHA-1", 64, "SHA-256", 128, "SHA-512");
    private static final Pattern GNU_LINE = Pattern.compile("(?<hex>\\p{XDigit}+)(?:\\s+[*?]?(?<file>.+))?");
    private static final Pattern BSD_LINE = Pattern.compile("\\w+ ?\\((?<file>.+)\\) ?= (?<hex>\\p{XDigit}+)");

    /** Reads {@code TYPE:HEX}, or digits alone, whose number tells the type. */
    static Checksum parse(String text) {
        int colon = text.indexOf(':');
        String hex = text.substring(colon + 1).strip().toLowerCase(Locale.ROOT);
        String algorithm = colon < 0 ? BY_LENGTH.get(hex.length()) : BY_NAME.get(text.substring(0, colon));
        if (algorithm == null || !algorithm.equals(BY_LENGTH.get(hex.length()))) {
            throw new IllegalArgumentException("checksum \"" + text + "\" is not one of md5, sha1, sha256 or sha512");
        }
        return new Checksum(algorithm, hex);
    }

    /** Finds a file's line in what {@code sha256sum} and its kin print. */
    static Checksum listed(String listing, String fileName) throws IOException {
        for (String line : listing.lines().map(String::strip).toList()) {
            Matcher entry = (line.contains("= ") ? BSD_LINE : GNU_LINE).matcher(line);
            if (!entry.matches()) continue;
            String file = entry.group("file");
            if (file == null || ("/" + file).endsWith("/" + fileName)) return parse(entry.group("hex"));
        }
        throw new IOException("the checksum file has no line for " + fileName);
    }

    void verify(Path file) throws IOException {
        try (var in = new DigestInputStream(Files.newInputStream(file), MessageDigest.getInstance(algorithm))) {
            in.transferTo(OutputStream.nullOutputStream());
            String found = HexFormat.of().formatHex(in.getMessageDigest().digest());
            if (!found.equals(hex))
                throw new IOException("Checksums did not match: expected " + hex + ", got " + found);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has " + algorithm, e);
        }
    }
}
