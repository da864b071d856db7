package jobstats.service.program;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Makes SIGTERM and SIGINT a request to stop, after which the program exits as it sees fit. */
public final class Shutdown implements AutoCloseable {
  private final CountDownLatch requested = new CountDownLatch(1);
  private final CountDownLatch finished = new CountDownLatch(1);
  private final Thread hook;

  /** After a signal, exits with 0 if this is closed within {@code patience}, or else 1. */
  public Shutdown(Duration patience) {
    hook =
        new Thread(
            () -> {
              requested.countDown();
              // Without this the JVM reports 143, which systemd takes for a failure.
              Runtime.getRuntime().halt(await(finished, patience) ? 0 : 1);
            },
            "shutdown");
    Runtime.getRuntime().addShutdownHook(hook);
  }

  public boolean isRequested() {
    return requested.getCount() == 0;
  }

  /** Waits for a signal. */
  public void await() throws InterruptedException {
    requested.await();
  }

  /** Waits for a signal for at most {@code time}, and says whether one came. */
  public boolean await(Duration time) {
    return await(requested, time);
  }

  @Override
  public void close() {
    finished.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The hook is running, and ends the process.
    }
  }

  private static boolean await(CountDownLatch latch, Duration time) {
    try {
      return latch.await(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return true;
    }
  }
}
