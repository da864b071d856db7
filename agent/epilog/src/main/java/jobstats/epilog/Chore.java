package jobstats.epilog;

import java.util.List;

/** One kind of task that the worker does. */
public interface Chore extends AutoCloseable {
  /** The {@code kind} of its spool entries. */
  String kind();

  /** Tries the entries, and returns those that are over. In bounded time, every one must be. */
  List<SpoolEntry> attempt(List<SpoolEntry> entries);

  /** Whether it has work under way between attempts, which a hand-over would lose. */
  default boolean isBusy() {
    return false;
  }

  @Override
  void close();
}
