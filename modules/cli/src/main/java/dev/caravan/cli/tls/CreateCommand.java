package dev.caravan.cli.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cli.command.Command;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.tls.KeyedChain;
import dev.caravan.tls.Pem;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Set;

/** A command that writes a new certificate and its key, and never over an existing file. */
abstract class CreateCommand extends Command {
    private static final int MAX_DAYS = 36_500;

    private final Option<Integer> days;
    private final int defaultDays;

    interface Maker {
        KeyedChain make(int days) throws IOException, GeneralSecurityException;
    }

    CreateCommand(Terminal terminal, int defaultDays, String description) {
        super(terminal, "", description);
        this.defaultDays = defaultDays;
        days = options.smallNumber("days", "count", "For how many days it is valid; " + defaultDays + " by default.");
    }

    /** Writes {@code stem.pem} and {@code stem-key.pem}. */
    final void create(String what, String stem, Maker maker) {
        int validDays = days.orElse(defaultDays);
        if (validDays < 1 || validDays > MAX_DAYS) throw new UsageException("-days must be from 1 to " + MAX_DAYS);
        Path certificateFile = Path.of(stem + ".pem");
        Path keyFile = Path.of(stem + "-key.pem");
        for (Path file : List.of(certificateFile, keyFile)) {
            if (Files.exists(file, LinkOption.NOFOLLOW_LINKS))
                throw new CommandException(Text.quote(file) + " already exists");
        }
        try {
            KeyedChain made = maker.make(validDays);
            write(keyFile, "rw-------", Pem.encode("PRIVATE KEY", made.key().getEncoded()));
            write(
                    certificateFile,
                    "rw-r--r--",
                    Pem.encode("CERTIFICATE", made.certificate().getEncoded()));
        } catch (IOException e) {
            throw CommandException.cannot("create " + Text.quote(certificateFile), e);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new CommandException("Cannot make the certificate: " + e.getMessage(), e);
        }
        terminal.println("==> " + what + " certificate saved to: " + certificateFile);
        terminal.println("==> " + what + " certificate key saved to: " + keyFile);
    }

    /** The text, which must be fit for a certificate's list of host names. */
    static String hostName(String text) {
        if (text.matches("[\\w*.-]+")) return text;
        throw new UsageException(Text.quote(text) + " is not a DNS name");
    }

    private static void write(Path file, String permissions, String text) throws IOException {
        var mode = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
        try (SeekableByteChannel out =
                Files.newByteChannel(file, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), mode)) {
            out.write(UTF_8.encode(text));
        }
    }
}
