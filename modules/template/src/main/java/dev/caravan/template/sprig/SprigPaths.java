package dev.caravan.template.sprig;

import static dev.caravan.template.value.TemplateFunction.of;
import static dev.caravan.template.value.TemplateFunction.ofText;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.Strings;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.text.Characters;
import dev.caravan.text.SlashPaths;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sprig's functions over paths and URLs. They work on the text alone. */
final class SprigPaths {
    private SprigPaths() {}

    static @Nullable TemplateFunction find(String name) {
        return switch (name) {
            case "base", "osBase" -> ofText(SlashPaths::base);
            case "dir", "osDir" -> ofText(SlashPaths::folder);
            case "clean", "osClean" -> ofText(SlashPaths::clean);
            case "ext", "osExt" ->
                ofText(path ->
                        path.lastIndexOf('.') > path.lastIndexOf('/') ? path.substring(path.lastIndexOf('.')) : "");
            case "isAbs", "osIsAbs" -> of(1, a -> a.string(0).startsWith("/"));
            case "urlParse" -> of(1, a -> parseUrl(a.string(0)));
            case "urlJoin" -> of(1, a -> joinUrl(a.dict(0)));
            default -> null;
        };
    }

    private static Dict parseUrl(String text) {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw new TemplateException("the URL is not valid: " + e.getReason());
        }
        // Split by hand, as URI gives no host for a name with an underscore.
        String authority = requireNonNullElse(url.getRawAuthority(), "");
        int at = authority.lastIndexOf('@');
        String host = authority.substring(at + 1);
        Dict parts = new Dict();
        parts.put("scheme", requireNonNullElse(url.getScheme(), ""));
        parts.put("userinfo", authority.substring(0, Math.max(at, 0)));
        parts.put("host", host);
        parts.put("hostname", Characters.trim(host.replaceFirst(":\\d*$", ""), "[]"));
        parts.put("path", requireNonNullElse(url.getPath(), ""));
        parts.put("query", requireNonNullElse(url.getRawQuery(), ""));
        parts.put("opaque", url.isOpaque() ? url.getRawSchemeSpecificPart() : "");
        parts.put("fragment", requireNonNullElse(url.getFragment(), ""));
        return parts;
    }

    private static String joinUrl(Dict parts) {
        Function<String, String> part = key -> Printer.text(requireNonNullElse(parts.get(key), ""));
        String authority = around("", part.apply("userinfo"), "@") + part.apply("host");
        String path = escape(part.apply("path"));
        String rest =
                authority.isEmpty() ? path : "//" + authority + (path.startsWith("/") ? path : around("/", path, ""));
        return around("", part.apply("scheme"), ":")
                + (part.apply("opaque").isEmpty() ? rest : part.apply("opaque"))
                + around("?", part.apply("query"), "")
                + around("#", escape(part.apply("fragment")), "");
    }

    private static String escape(String path) {
        StringBuilder out = new StringBuilder();
        path.codePoints()
                .mapToObj(Character::toString)
                .forEach(c -> out.append(
                        "/$&+,:;=@".contains(c) ? c : Strings.urlEscape(c).replace("+", "%20")));
        return out.toString();
    }

    private static String around(String before, String text, String after) {
        return text.isEmpty() ? "" : before + text + after;
    }
}
