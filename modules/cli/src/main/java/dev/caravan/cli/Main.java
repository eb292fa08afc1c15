package dev.caravan.cli;

/** The entry point of every command. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.out.println("Caravan v0.1.0");
    }
}
