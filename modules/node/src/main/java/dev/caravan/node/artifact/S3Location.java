package dev.caravan.node.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * An object, or a folder of objects, in Amazon's S3 or in a store that speaks its protocol.
 *
 * @param bucketUrl the URL to which a key is appended, after a slash
 */
record S3Location(String bucketUrl, String key, String version, S3Signer signer) {
    private static final Pattern AMAZON = Pattern.compile(
            "(?:(?<bucket>.+)\\.)?(?<service>s3(?:[.-]dualstack)?(?:[.-](?<region>[a-z0-9-]+))?\\.amazonaws\\.com(?:\\.cn)?)");

    /** Credentials come from the options, or else from the variables that the operator passes on. */
    static S3Location of(Source source, Map<String, String> environment) {
        URI uri = source.uri();
        Matcher amazon = AMAZON.matcher(uri.getHost());
        boolean isAmazon = amazon.matches();
        boolean plain = uri.getScheme().equals("http");
        // The signature covers the Host header, which leaves out a usual port.
        String port = uri.getPort() < 0 || uri.getPort() == (plain ? 80 : 443) ? "" : ":" + uri.getPort();
        String path = (isAmazon && amazon.group("bucket") != null ? "/" + amazon.group("bucket") : "") + uri.getPath();
        List<String> parts = List.of(path.split("/", 3));
        if (parts.size() < 2 || parts.get(1).isEmpty()) throw new IllegalArgumentException("its URL names no bucket");
        String region = isAmazon && amazon.group("region") != null ? amazon.group("region") : source.option("region");
        if (!region.matches("[\\w-]*")) throw new IllegalArgumentException("\"" + region + "\" is not a region");
        if (region.isEmpty()) region = "us-east-1";
        String host = isAmazon
                ? "s3." + region + ".amazonaws.com" + (uri.getHost().endsWith(".cn") ? ".cn" : "")
                : uri.getHost();
        return new S3Location(
                (plain ? "http://" : "https://") + host + port + "/" + escape(parts.get(1)),
                parts.size() == 3 ? parts.get(2) : "",
                source.option("version"),
                signer(source, region, environment));
    }

    InputStream open(Web web, String objectKey) throws IOException, InterruptedException {
        return get(
                web,
                "/" + escape(objectKey).replace("%2F", "/")
                        + (version.isEmpty() ? "" : "?versionId=" + escape(version)));
    }

    /** What the keys in the folder start with. */
    String prefix() {
        return key.isEmpty() || key.endsWith("/") ? key : key + "/";
    }

    /** The keys of the objects in the folder, however deep. */
    List<String> list(Web web) throws IOException, InterruptedException {
        var keys = new ArrayList<String>();
        String next = "";
        do {
            String resume = next.isEmpty() ? "" : "continuation-token=" + escape(next) + "&";
            try (InputStream page = get(web, "?" + resume + "list-type=2&prefix=" + escape(prefix()))) {
                next = readPage(page, keys);
            } catch (XMLStreamException e) {
                throw new IOException("the bucket's listing is not valid: " + e.getMessage(), e);
            }
        } while (!next.isEmpty());
        keys.removeIf(found -> found.endsWith("/") || !found.startsWith(prefix()));
        return keys;
    }

    private InputStream get(Web web, String rest) throws IOException, InterruptedException {
        URI uri = URI.create(bucketUrl + rest);
        return web.open(uri, signer.headers(uri, Instant.now()));
    }

    /** Returns the token for the next page, if there is one. */
    private static String readPage(InputStream page, List<String> keys) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        XMLStreamReader xml = factory.createXMLStreamReader(page);
        String next = "";
        while (xml.hasNext()) {
            if (xml.next() != XMLStreamReader.START_ELEMENT) continue;
            if (xml.getLocalName().equals("Key")) keys.add(xml.getElementText());
            else if (xml.getLocalName().equals("NextContinuationToken")) next = xml.getElementText();
        }
        return next;
    }

    private static S3Signer signer(Source source, String region, Map<String, String> environment) {
        if (!source.option("aws_profile").isEmpty()) {
            throw new IllegalArgumentException(
                    "Caravan does not read aws_profile; give aws_access_key_id and aws_access_key_secret");
        }
        if (!source.option("aws_access_key_id").isEmpty()) {
            return new S3Signer(
                    region,
                    source.option("aws_access_key_id"),
                    source.option("aws_access_key_secret"),
                    source.option("aws_access_token"));
        }
        return new S3Signer(
                region,
                environment.getOrDefault("AWS_ACCESS_KEY_ID", ""),
                environment.getOrDefault("AWS_SECRET_ACCESS_KEY", ""),
                environment.getOrDefault("AWS_SESSION_TOKEN", ""));
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
    }
}
