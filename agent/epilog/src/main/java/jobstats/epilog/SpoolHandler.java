package jobstats.epilog;

import java.util.List;

/** Does the spool entries of one kind, for the worker. */
public interface SpoolHandler extends AutoCloseable {
  /** The {@code kind} of its spool entries. */
  String kind();

  /** Tries the entries, and returns those that need no retry. */
  List<SpoolEntry> attempt(List<SpoolEntry> entries);

  /** Whether it has work under way between attempts, which a hand-over would lose. */
  default boolean isBusy() {
    return false;
  }

  @Override
  void close();
}
