package jobstats.cli.list;

import java.util.function.Function;

/**
 * One column of a list of {@code T}.
 *
 * @param name in CSV, in JSON and for {@code --sort}
 * @param heading in the table; empty for a column that the table leaves out
 */
record Column<T>(String name, String heading, Function<T, Cell> cell) {}
