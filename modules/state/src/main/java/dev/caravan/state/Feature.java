package dev.caravan.state;

/**
 * What a server must understand in order to apply a command. A cluster has a level, which rises once all its servers
 * support the next, and a command is proposed only from its feature's level on. So no server meets a command that it
 * cannot apply. A level that a release has had never gains a feature.
 */
public enum Feature {
    BASE(1, "this request"),
    ONE_TIME_TOKENS(2, "one-time tokens"),
    PLACEMENT_RULES(3, "gang, after, surge and rebalancing"),
    QUOTAS(3, "resource quotas"),
    BATCH_LIMITS(3, "max_running, keep_runs and max_run_duration"),
    RESTART_TURNS(3, "change_max_parallel");

    public static final int FIRST_LEVEL = 1;
    public static final int LATEST_LEVEL = 3;

    private final int level;
    private final String description;

    Feature(int level, String description) {
        this.level = level;
        this.description = description;
    }

    /** Background work asks this, and waits quietly until it holds. */
    public boolean isOnIn(State state) {
        return level <= Math.max(FIRST_LEVEL, state.settings().featureLevel());
    }

    /** @throws Refusal unless every server supports it */
    public void requireIn(State state) {
        if (isOnIn(state)) return;
        throw Refusal.unavailable(
                "all servers must support feature level %d before the cluster can use %s: upgrade those whose tag \"features\" is lower in `server members -verbose`"
                        .formatted(level, description));
    }
}
