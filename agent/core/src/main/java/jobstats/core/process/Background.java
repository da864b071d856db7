package jobstats.core.process;

import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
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
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException fault
          ? fault
          : new Failure(Failure.reason(Objects.requireNonNullElse(e.getCause(), e)), e);
    } catch (InterruptedException e) {
      task.cancel(true);
      Thread.currentThread().interrupt();
      throw new Failure("stopped while waiting for an answer", e);
    }
  }
}
