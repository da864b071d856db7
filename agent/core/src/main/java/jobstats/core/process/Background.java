package jobstats.core.process;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import jobstats.core.fault.Failure;

/** Work that goes on beside its caller's, and that has a deadline of its own if it needs one. */
public final class Background<T> {
  private final FutureTask<T> task;

  private Background(FutureTask<T> task) {
    this.task = task;
  }

  public static <T> Background<T> start(Supplier<T> work) {
    FutureTask<T> task = new FutureTask<>(work::get);
    Thread.ofPlatform().daemon().start(task);
    return new Background<>(task);
  }

  /** Waits for the result, and throws what the work threw. */
  public T get() {
    return result(task);
  }

  /** Whether the work ends within {@code time}. An interrupt stops the work, and is a failure. */
  public boolean endsWithin(Duration time) {
    try {
      task.get(time.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException _) {
      // The work's own fault is for get to throw.
    } catch (InterruptedException e) {
      throw stopped(task, e);
    }
    return task.isDone();
  }

  /** Interrupts the work, if it still goes on. */
  public void cancel() {
    task.cancel(true);
  }

  /** The same as {@link #get}, for work that something else has started. */
  public static <T> T result(Future<T> work) {
    try {
      return work.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException fault
          ? fault
          : new Failure(Failure.reason(Objects.requireNonNullElse(e.getCause(), e)), e);
    } catch (InterruptedException e) {
      throw stopped(work, e);
    }
  }

  private static Failure stopped(Future<?> work, InterruptedException cause) {
    work.cancel(true);
    Thread.currentThread().interrupt();
    return new Failure("stopped while waiting for an answer", cause);
  }
}
