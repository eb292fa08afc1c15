package dev.caravan.template;

import static dev.caravan.template.value.TemplateFunction.of;
import static java.util.stream.Collectors.joining;

import dev.caravan.template.function.Regexes;
import dev.caravan.template.value.Arguments;
import dev.caravan.template.value.Floats;
import dev.caravan.template.value.Strings;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.Values;
import dev.caravan.text.Characters;
import dev.caravan.text.Cidr;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** The language of go-sockaddr, in which <code>{{ GetPrivateIP }}</code> and its like choose among addresses. */
public final class AddressTemplate {
    private final List<InterfaceAddress> all;

    AddressTemplate(List<InterfaceAddress> all) {
        this.all = all;
    }

    /** Renders a template over this machine's interfaces. Text with no actions comes back as it is. */
    public static String evaluate(String template) {
        return template.contains("{{")
                ? new AddressTemplate(InterfaceAddress.ofThisMachine()).render(template)
                : template;
    }

    String render(String template) {
        Template.Builder builder = Template.builder().name("address");
        sources(builder);
        return builder.function("include", of(3, a -> select(list(a, 2), a.string(0), a.string(1), true)))
                .function("exclude", of(3, a -> select(list(a, 2), a.string(0), a.string(1), false)))
                .function("sort", of(2, a -> sort(list(a, 1), a.string(0))))
                .function(
                        "limit",
                        of(
                                2,
                                a -> list(a, 1).stream()
                                        .limit(Math.max(0, a.count(0)))
                                        .toList()))
                .function("offset", of(2, a -> offset(list(a, 1), a.count(0))))
                .function("unique", of(2, a -> unique(list(a, 1), a.string(0))))
                .function(
                        "math",
                        of(
                                3,
                                a -> list(a, 2).stream()
                                        .map(each -> math(each, a.string(0), a.string(1)))
                                        .toList()))
                .function("attr", of(2, a -> first(list(a, 1), a.string(0))))
                .function("join", of(3, a -> join(list(a, 2), a.string(0), a.string(1))))
                .function("sockaddr", of(1, a -> {
                    throw new TemplateException("it cannot call itself");
                }))
                .parse(template)
                .render(all);
    }

    private void sources(Template.Builder builder) {
        builder.function("GetAllInterfaces", of(0, _ -> all))
                .function(
                        "GetDefaultInterfaces",
                        of(
                                0,
                                _ -> all.stream()
                                        .filter(InterfaceAddress::isDefault)
                                        .toList()))
                .function(
                        "GetInterfaceIP",
                        of(1, a -> first(select(named(a.string(0)), "flags", "forwardable", true), "address")))
                .function("GetInterfaceIPs", of(1, a -> join(named(a.string(0)), "address", " ")));
        for (String reach : List.of("Private", "Public")) {
            List<InterfaceAddress> usable = select(
                    sort(select(all, "flags", "forwardable|up", true), "default,type,size"),
                    "rfc",
                    "6890",
                    reach.equals("Private"));
            builder.function("Get" + reach + "Interfaces", of(0, _ -> usable))
                    .function("Get" + reach + "IP", of(0, _ -> first(usable, "address")))
                    .function("Get" + reach + "IPs", of(0, _ -> join(usable, "address", " ")));
        }
    }

    private List<InterfaceAddress> named(String pattern) {
        return sort(select(all, "name", pattern, true), "type,size");
    }

    private static List<InterfaceAddress> list(Arguments arguments, int index) {
        List<InterfaceAddress> addresses = new ArrayList<>();
        for (Object element : Values.elements(arguments.get(index))) {
            if (!(element instanceof InterfaceAddress address)) throw arguments.mismatch(index, "a list of addresses");
            addresses.add(address);
        }
        return addresses;
    }

    private static List<InterfaceAddress> select(
            List<InterfaceAddress> addresses, String selector, String value, boolean keep) {
        List<String> choices = Strings.split(value.toLowerCase(Locale.ROOT), "|", -1);
        Predicate<InterfaceAddress> test = switch (selector.toLowerCase(Locale.ROOT)) {
            case "address", "name" -> each -> Regexes.matches(value, each.attribute(selector));
            case "flag", "flags" -> each -> choices.stream().allMatch(each::hasFlag);
            case "network" -> each -> each.isIn(String.join(" ", choices));
            case "rfc", "rfcs" -> each -> choices.stream().anyMatch(each::isInRfc);
            case "size" -> each -> choices.contains(each.attribute("mask_bits"));
            case "type" ->
                each -> choices.contains("ip") || choices.contains(each.prefix().isV4() ? "ipv4" : "ipv6");
            default -> throw new TemplateException("addresses cannot be selected by \"" + selector + "\"");
        };
        return addresses.stream().filter(each -> test.test(each) == keep).toList();
    }

    private static List<InterfaceAddress> sort(List<InterfaceAddress> addresses, String keys) {
        Comparator<InterfaceAddress> order = (_, _) -> 0;
        for (String written : Strings.split(keys, ",", -1)) {
            String key = written.strip().toLowerCase(Locale.ROOT);
            Comparator<InterfaceAddress> next = switch (Characters.trim(key, "+-")) {
                case "address" -> Comparator.comparing(each -> each.prefix().address());
                case "default" -> Comparator.comparing(each -> !each.isDefault());
                case "name" -> Comparator.comparing(InterfaceAddress::name);
                case "private" -> Comparator.comparing(each -> !each.isInRfc("6890"));
                case "size" -> Comparator.comparingInt(each -> each.prefix().length());
                case "type" -> Comparator.comparingInt(each -> each.prefix().width());
                default -> throw new TemplateException("addresses cannot be sorted by \"" + key + "\"");
            };
            order = order.thenComparing(key.startsWith("-") ? next.reversed() : next);
        }
        return addresses.stream().sorted(order).toList();
    }

    /** A negative offset counts from the end. */
    private static List<InterfaceAddress> offset(List<InterfaceAddress> addresses, int offset) {
        return addresses.stream()
                .skip(offset < 0 ? Math.max(0, addresses.size() + offset) : offset)
                .toList();
    }

    private static List<InterfaceAddress> unique(List<InterfaceAddress> addresses, String attribute) {
        Set<String> seen = new HashSet<>();
        return addresses.stream()
                .filter(each -> seen.add(each.attribute(attribute)))
                .toList();
    }

    private static InterfaceAddress math(InterfaceAddress address, String operation, String operand) {
        long amount = Floats.parseInteger(operand)
                .orElseThrow(() -> new TemplateException("\"" + operand + "\" is not an integer"));
        Cidr prefix = address.prefix();
        BigInteger delta = BigInteger.valueOf(amount);
        BigInteger moved = switch (operation) {
            case "address" -> prefix.address().add(delta).mod(BigInteger.ONE.shiftLeft(prefix.width()));
            case "network" -> prefix.network().add(delta.mod(prefix.size()));
            case "mask" -> new Cidr(prefix.address(), Math.clamp(amount, 0, prefix.width()), prefix.width()).network();
            default -> throw new TemplateException("math takes address, network or mask, not \"" + operation + "\"");
        };
        int length = operation.equals("mask") ? Math.clamp(amount, 0, prefix.length()) : prefix.length();
        return address.with(new Cidr(moved, length, prefix.width()));
    }

    private static String first(List<InterfaceAddress> addresses, String attribute) {
        return addresses.isEmpty() ? "" : addresses.getFirst().attribute(attribute);
    }

    private static String join(List<InterfaceAddress> addresses, String attribute, String separator) {
        return addresses.stream().map(each -> each.attribute(attribute)).collect(joining(separator));
    }
}
