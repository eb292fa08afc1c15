/** What every command is made of: its options, its help and its place in the table of commands. */
@NullMarked
package dev.caravan.cli.command;

import org.jspecify.annotations.NullMarked;
