package jobstats.core.process;

import java.time.Duration;
import java.util.function.Supplier;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;

/** A moment after which work is no longer waited for. */
public final class Deadline {
  /** For a caller that waits as long as each server's own timeout. */
  public static final Deadline NONE = new Deadline(0, Duration.ZERO);

  private final long nanos;
  private final Duration length;

  private Deadline(long nanos, Duration length) {
    this.nanos = nanos;
    this.length = length;
  }

  public static Deadline after(Duration length) {
    return new Deadline(System.nanoTime() + length.toNanos(), length);
  }

  /** A deadline that leaves {@code reserve} for what follows. */
  public Deadline less(Duration reserve) {
    return this == NONE ? this : new Deadline(nanos - reserve.toNanos(), length.minus(reserve));
  }

  /** The result of {@code work}, else a {@link Failure}. Work that is late is interrupted. */
  public <T> T await(Supplier<T> work) {
    return await(work, "");
  }

  /** The same. A failure for lack of time begins with {@code lead}, such as "Slurm has given". */
  public <T> T await(Supplier<T> work, String lead) {
    if (this == NONE) {
      return work.get();
    }
    if (System.nanoTime() - nanos <= 0) {
      Background<T> task = Background.start(work);
      if (task.endsWithin(Duration.ofNanos(nanos - System.nanoTime()))) {
        try {
          return task.get();
        } catch (RuntimeException e) {
          throw e instanceof Failure ? e : new Failure(Failure.reason(e), e);
        }
      }
      task.cancel();
    }
    throw new Failure((lead + " no answer within ").stripLeading() + Durations.format(length));
  }
}
