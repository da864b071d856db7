package jobstats.service.program;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import sun.misc.Signal;

/**
 * Makes a signal a request to stop, after which the program exits as it sees fit. A shutdown hook
 * would not do: the native binary runs none on a signal, as that would cost the epilog a thread.
 */
public final class Shutdown {
  private final CountDownLatch requested = new CountDownLatch(1);

  /** After a signal, the process has {@code patience} to end. Then it exits with 1. */
  public Shutdown(Duration patience) {
    for (String name : List.of("TERM", "INT", "HUP")) {
      Signal.handle(
          new Signal(name),
          _ -> {
            requested.countDown();
            CompletableFuture.delayedExecutor(patience.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> Runtime.getRuntime().halt(1));
          });
    }
  }

  public boolean isRequested() {
    return requested.getCount() == 0;
  }

  /** Waits for a signal. */
  public void await() throws InterruptedException {
    requested.await();
  }

  /** Waits for a signal for at most {@code time}, and says whether one came. */
  public boolean await(Duration time) throws InterruptedException {
    return requested.await(time.toMillis(), TimeUnit.MILLISECONDS);
  }
}
