package jobstats.core.process;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Work beside its caller's that does not outlive this, and neither do the programs that it runs.
 */
public final class SideTasks implements AutoCloseable {
  /**
   * An interrupted {@link Command} kills its program at once. Other work need not be waited for.
   */
  private static final long PATIENCE_SECONDS = 1;

  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());

  /** Returns what waits for the result, and throws what the work threw. */
  public <T> Supplier<T> start(Supplier<T> work) {
    Future<T> task = threads.submit(work::get);
    return () -> Background.result(task);
  }

  /** The same for work without a result. */
  public Runnable run(Runnable work) {
    Future<?> task = threads.submit(work);
    return () -> Background.result(task);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    try {
      threads.awaitTermination(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
