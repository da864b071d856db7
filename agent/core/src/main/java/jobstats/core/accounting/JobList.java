package jobstats.core.accounting;

import java.util.function.Consumer;

/** The answer to a query. It can be read several times, and need not fit in memory. */
public interface JobList extends AutoCloseable {
  void forEach(Consumer<JobRecord> sink);

  @Override
  default void close() {}
}
