package dev.caravan.drivers.process;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import dev.caravan.linux.Account;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The operator's {@code denied_host_uids} and {@code denied_host_gids}. */
public record Users(List<IdRange> deniedUids, List<IdRange> deniedGids) {
    private static final Pattern RANGE = Pattern.compile("\\s*([0-9]{1,10})\\s*(?:-\\s*([0-9]{1,10})\\s*)?");

    public record IdRange(long first, long last) {
        boolean contains(int id) {
            return first <= Integer.toUnsignedLong(id) && Integer.toUnsignedLong(id) <= last;
        }
    }

    public static Users read(Options plugin) {
        return new Users(ranges(plugin, "denied_host_uids"), ranges(plugin, "denied_host_gids"));
    }

    /** Looks up a user of the host that tasks may run as. */
    public Account find(String user) throws DriverException {
        Account account;
        try {
            account = Account.find(user)
                    .orElseThrow(() -> DriverException.permanent("user \"" + user + "\" does not exist on this node"));
        } catch (IOException e) {
            throw DriverException.recoverable("user \"" + user + "\": " + e.getMessage(), e);
        }
        checkAllowed(account);
        return account;
    }

    public void checkAllowed(Account account) throws DriverException {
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
