package jobstats.web.state;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import jobstats.web.fault.Refusal;

/** Lets only so many do something at once that needs much memory. The others wait in order. */
public final class ConcurrencyLimit {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Semaphore free;

  public ConcurrencyLimit(int atOnce) {
    free = new Semaphore(atOnce, true);
  }

  public <T> T take(Supplier<T> work) {
    try {
      if (!free.tryAcquire(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        throw new Refusal(503, "the server is busy. Try again in a minute.");
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new Refusal(503, "the server is stopping.");
    }
    try {
      return work.get();
    } finally {
      free.release();
    }
  }
}
