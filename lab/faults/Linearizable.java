import java.lang.reflect.Method;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.ValueResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.kotlinx.lincheck.execution.HBClock;
import org.jetbrains.kotlinx.lincheck.execution.ResultWithClock;
import org.jetbrains.kotlinx.lincheck.verifier.AbstractLTSVerifier;
import org.jetbrains.kotlinx.lincheck.verifier.LTS;
import org.jetbrains.kotlinx.lincheck.verifier.VerifierContext;
import org.jetbrains.kotlinx.lincheck.verifier.linearizability.LinearizabilityVerifier;

/** What a variable is to one user at a time. */
public static final class Register {
    private String value = "absent";

    public String perform(String kind, String expected, String written) {
        String before = value;
        if (kind.equals("write") || kind.equals("exchange") && before.equals(expected)) value = written;
        return kind.equals("write") ? "-" : before;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Register register && register.value.equals(value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }
}

/** Lincheck's search and rules, except that it skips where it has been. Without that a rejection takes hours. */
static final class Verifier extends AbstractLTSVerifier {
    private final LinearizabilityVerifier rules = new LinearizabilityVerifier(Register.class);
    private final Set<List<Object>> visited = new HashSet<>();

    Verifier() {
        super(Register.class);
    }

    @Override
    public LTS getLts() {
        return rules.getLts();
    }

    @Override
    public VerifierContext createInitialContext(ExecutionScenario scenario, ExecutionResult results) {
        int[] done = new int[scenario.getParallelExecution().size()];
        return new Position(scenario, results, rules.createInitialContext(scenario, results), done);
    }

    private final class Position extends VerifierContext {
        private final VerifierContext inner;

        Position(ExecutionScenario scenario, ExecutionResult results, VerifierContext inner, int[] done) {
            super(scenario, results, inner.getState(), done, new boolean[done.length], new int[done.length]);
            this.inner = inner;
        }

        @Override
        public VerifierContext nextContext(int user) {
            VerifierContext next = inner.nextContext(user);
            int[] done = getExecuted().clone();
            done[user]++;
            boolean isNew = next != null && visited.add(List.of(next.getState(), Arrays.toString(done)));
            return isNew ? new Position(getScenario(), getResults(), next, done) : null;
        }
    }
}

record Operation(String key, String user, long start, long end, List<String> arguments, String seen) {
    static Operation parse(String line) {
        List<String> words = List.of(line.split(" "));
        return new Operation(
                words.get(0),
                words.get(1),
                Long.parseLong(words.get(2)),
                Long.parseLong(words.get(3)),
                words.subList(4, 7),
                words.get(7));
    }
}

/** Hands each key's operations in a file from history.py to Lincheck, and prints the keys that it rejects. */
void main(String[] arguments) throws IOException, NoSuchMethodException {
    List<Operation> history = Files.readAllLines(Path.of(arguments[0])).stream().map(Operation::parse).toList();
    for (List<Operation> ofKey : grouped(history, Operation::key)) {
        if (!isLinearizable(grouped(ofKey, Operation::user))) IO.println(ofKey.getFirst().key());
    }
}

boolean isLinearizable(List<List<Operation>> users) throws NoSuchMethodException {
    Method perform = Register.class.getMethod("perform", String.class, String.class, String.class);
    List<List<Actor>> actors = each(users, operation -> new Actor(perform, operation.arguments()));
    List<List<ResultWithClock>> results =
            each(users, operation -> new ResultWithClock(new ValueResult(operation.seen()), clock(users, operation)));
    return new Verifier()
            .verifyResults(
                    new ExecutionScenario(List.of(), actors, List.of(), null),
                    new ExecutionResult(List.of(), results, List.of()));
}

/** How many operations of each user had ended before this one began. */
HBClock clock(List<List<Operation>> users, Operation operation) {
    return new HBClock(users.stream()
            .mapToInt(user -> (int) user.stream().filter(other -> other.end() < operation.start()).count())
            .toArray());
}

List<List<Operation>> grouped(List<Operation> operations, Function<Operation, String> by) {
    return List.copyOf(operations.stream().collect(Collectors.groupingBy(by)).values());
}

<T> List<List<T>> each(List<List<Operation>> users, Function<Operation, T> convert) {
    return users.stream().map(user -> user.stream().map(convert).toList()).toList();
}
