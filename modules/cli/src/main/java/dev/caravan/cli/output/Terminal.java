package dev.caravan.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** A command's surroundings: its three streams and its environment. Text is UTF-8, and is written at once. */
public final class Terminal {
    /** Whoever read the output has gone, as {@code head} does. */
    public static final class BrokenPipeException extends RuntimeException {
        BrokenPipeException(IOException cause) {
            super(cause);
        }
    }

    /** Which streams have a person at the other end. */
    public record Attended(boolean in, boolean out, boolean err) {
        public static final Attended NONE = new Attended(false, false, false);
    }

    private final InputStream in;
    private final OutputStream out;
    private final OutputStream err;
    private final Map<String, String> environment;
    private final Attended attended;
    private boolean colorsOut;
    private boolean colorsErr;

    public Terminal(
            InputStream in, OutputStream out, OutputStream err, Map<String, String> environment, Attended attended) {
        this.in = in;
        this.out = out;
        this.err = err;
        this.environment = environment;
        this.attended = attended;
        colorsOut = attended.out();
        colorsErr = attended.err();
        if (!setting("CLI_FORCE_COLOR").isEmpty()) useColor(true);
        if (!setting("CLI_NO_COLOR").isEmpty()
                || !environment.getOrDefault("NO_COLOR", "").isEmpty()) useColor(false);
    }

    public static Terminal ofProcess() {
        return new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                System.getenv(),
                new Attended(isTerminal(0), isTerminal(1), isTerminal(2)));
    }

    /** {@code System.console()} cannot tell the streams apart. */
    private static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty") || device.equals("/dev/console");
        } catch (IOException _) {
            return false;
        }
    }

    public Map<String, String> environment() {
        return environment;
    }

    /** The variable {@code CARAVAN_name}, or else {@code NOMAD_name}, or else nothing. */
    public String setting(String name) {
        String ours = environment.getOrDefault("CARAVAN_" + name, "");
        return ours.isEmpty() ? environment.getOrDefault("NOMAD_" + name, "") : ours;
    }

    public Attended attended() {
        return attended;
    }

    public void useColor(boolean wanted) {
        colorsOut = wanted;
        colorsErr = wanted;
    }

    /** Text for standard output, in a style if that shows colours. */
    public String paint(Style style, String text) {
        return colorsOut ? style.apply(text) : text;
    }

    public void println(Object text) {
        print(text + "\n");
    }

    public void print(String text) {
        write(text.getBytes(UTF_8));
    }

    /** A blank line, a title, and what belongs under it. */
    public void section(String title, Object body) {
        println("\n" + paint(Style.BOLD, title) + "\n" + body);
    }

    public void write(byte[] bytes) {
        write(out, bytes);
    }

    /** Standard output, for what is too large to hold at once. Closing it does nothing. */
    public OutputStream out() {
        return new OutputStream() {
            @Override
            public void write(int b) {
                Terminal.this.write(new byte[] {(byte) b});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                Terminal.this.write(Arrays.copyOfRange(bytes, offset, offset + length));
            }
        };
    }

    public void writeToErr(byte[] bytes) {
        write(err, bytes);
    }

    /** A line on standard error, where it does not disturb a script that parses the output. */
    public void note(String text) {
        writeToErr((text + "\n").getBytes(UTF_8));
    }

    public void warn(String text) {
        note(colorsErr ? Style.YELLOW.apply(text) : text);
    }

    public void error(String text) {
        note(colorsErr ? Style.RED.apply(text) : text);
    }

    private synchronized void write(OutputStream stream, byte[] bytes) {
        try {
            stream.write(bytes);
        } catch (IOException e) {
            if (stream.equals(err) || "Broken pipe".equals(e.getMessage())) throw new BrokenPipeException(e);
            throw CommandException.cannot("write the output", e);
        }
    }

    /** Opens a file that the user named, or standard input for "-". */
    public InputStream open(String path) throws IOException {
        return path.equals("-") ? in : Files.newInputStream(Path.of(path));
    }

    /** All of a file, or of standard input for "-". */
    public byte[] read(String path) {
        try (InputStream content = open(path)) {
            return content.readAllBytes();
        } catch (IOException e) {
            throw CommandException.cannot("read \"" + path + "\"", e);
        }
    }

    /** Asks a question, and waits for a line. */
    public String ask(String question) {
        print(question + " ");
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            for (int next = in.read(); next != '\n'; next = in.read()) {
                if (next < 0 && line.size() == 0) {
                    throw new CommandException(
                            "\nThe input ended with no answer. Give -yes to go on without questions.");
                }
                if (next < 0) break;
                line.write(next);
            }
        } catch (IOException e) {
            throw CommandException.cannot("read the answer", e);
        }
        return line.toString(UTF_8).strip();
    }

    public boolean confirm(String question) {
        String answer = ask(question + " [y/N]");
        return answer.equalsIgnoreCase("y") || answer.equalsIgnoreCase("yes");
    }
}
