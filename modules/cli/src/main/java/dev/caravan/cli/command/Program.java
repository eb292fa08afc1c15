package dev.caravan.cli.command;

import java.util.List;

/** Something that a command line can run. */
public interface Program {
    /**
     * @param name the words that chose it, such as "caravan job run"
     * @param words those that follow
     * @return the exit status
     */
    int run(String name, List<String> words);
}
