package dev.caravan.hcl.function;

import java.util.List;
import java.util.Optional;

/** The table of functions. An entry is built, and its library loaded, only when an expression calls it. */
public final class Functions {
    private static final String NAMES = """
            abs abspath base64decode base64encode basename bcrypt ceil chomp chunklist cidrhost cidrnetmask cidrsubnet
            cidrsubnets coalesce coalescelist compact concat contains csvdecode dirname distinct element file
            filebase64 fileexists fileset flatten floor format formatdate formatlist indent index join jsondecode
            jsonencode keys length log lookup lower max md5 merge min parseint pathexpand pow range regex_replace
            replace reverse rsadecrypt setintersection setproduct setunion sha1 sha256 sha512 signum slice sort split
            strlen strrev substr timeadd title trim trimprefix trimspace trimsuffix upper urlencode uuidv4 uuidv5
            values yamldecode yamlencode zipmap""";

    private final FileAccess files;

    public Functions(FileAccess files) {
        this.files = files;
    }

    public List<String> names() {
        return List.of(NAMES.split("\\s"));
    }

    public Optional<Builtin> find(String name) {
        Builtin found = TextFunctions.find(name);
        if (found == null) found = CollectionFunctions.find(name);
        if (found == null) found = NumberFunctions.find(name);
        if (found == null) found = FileFunctions.find(name, files);
        if (found == null) found = EncodingFunctions.find(name);
        if (found == null) found = CryptoFunctions.find(name);
        if (found == null) found = TimeFunctions.find(name);
        if (found == null) found = NetworkFunctions.find(name);
        return Optional.ofNullable(found);
    }
}
