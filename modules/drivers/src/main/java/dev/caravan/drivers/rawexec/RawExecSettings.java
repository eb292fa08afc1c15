package dev.caravan.drivers.rawexec;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import dev.caravan.linux.Account;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The operator's settings, from {@code plugin "raw_exec"}. */
record RawExecSettings(
        boolean enabled,
        boolean noCgroups,
        List<IdRange> deniedUids,
        List<IdRange> deniedGids,
        List<String> deniedVariables) {
    private static final Pattern RANGE = Pattern.compile("\\s*([0-9]{1,10})\\s*(?:-\\s*([0-9]{1,10})\\s*)?");

    record IdRange(long first, long last) {
        boolean contains(int id) {
            return first <= Integer.toUnsignedLong(id) && Integer.toUnsignedLong(id) <= last;
        }
    }

    static RawExecSettings read(Map<String, Object> config, boolean enabledByDefault) throws DriverException {
        var options = new Options(config);
        var settings = new RawExecSettings(
                options.flag("enabled", enabledByDefault),
                options.flag("no_cgroups", false),
                ranges(options, "denied_host_uids"),
                ranges(options, "denied_host_gids"),
                options.texts("denied_envvars"));
        options.finish("plugin \"raw_exec\"");
        return settings;
    }

    void checkAllowed(Account account) throws DriverException {
        if (deniedUids.stream().anyMatch(range -> range.contains(account.uid()))) {
            throw DriverException.permanent("running as uid " + account.uid() + " is disallowed on this node");
        }
        for (int gid : account.groups()) {
            if (deniedGids.stream().anyMatch(range -> range.contains(gid))) {
                throw DriverException.permanent("running as gid " + gid + " is disallowed on this node");
            }
        }
    }

    private static List<IdRange> ranges(Options options, String name) {
        String text = options.text(name);
        var ranges = new ArrayList<IdRange>();
        for (String part : text.isBlank() ? new String[0] : text.split(",", -1)) {
            Matcher range = RANGE.matcher(part);
            long first = range.matches() ? Long.parseLong(range.group(1)) : -1;
            long last = first < 0 || range.group(2) == null ? first : Long.parseLong(range.group(2));
            if (first < 0 || last < first)
                options.reject(name, "has \"" + part + "\", which is no ID or range like 10-15");
            else ranges.add(new IdRange(first, last));
        }
        return ranges;
    }
}
