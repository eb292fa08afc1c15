package dev.caravan.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.caravan.linux.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ratis's file of the term and the vote. A server that forgot them could vote twice in a term. */
record VoteFile(Path path) {
    private static final Logger LOG = LoggerFactory.getLogger(VoteFile.class);
    private static final List<Pattern> LINES =
            List.of(Pattern.compile("term=\\d{1,18}"), Pattern.compile("votedFor=(?:[0-9a-f-]{36})?"));

    /** Far more than can pass with nothing written, since a term begins only once a majority would vote. */
    private static final long TERMS_SKIPPED = 1_000_000;

    void verify() throws IOException {
        if (!Files.exists(path) || isEmptied()) return;
        List<String> lines = Files.readAllLines(path, ISO_8859_1);
        if (!LINES.stream().allMatch(pattern -> lines.stream().anyMatch(pattern.asMatchPredicate())))
            throw DataFolder.damaged(path, "it lacks the term or the vote");
    }

    /** On a full disk Ratis leaves the file empty. It is safe to go on from a term past any that was voted in. */
    void restoreIfEmptied(long lastTermOfLog, String self) throws IOException {
        if (!isEmptied()) return;
        long term = lastTermOfLog + TERMS_SKIPPED;
        DurableFiles.write(path, "term=%d\nvotedFor=%s\n".formatted(term, self).getBytes(ISO_8859_1));
        LOG.warn("{} was empty, as a full disk leaves it, so this server goes on from term {}", path, term);
    }

    private boolean isEmptied() throws IOException {
        return Files.exists(path) && Files.size(path) == 0;
    }
}
