package jobstats.web.fault;

import java.util.function.Supplier;
import jobstats.core.fault.Failure;

/** A request that is turned down, with its HTTP status and words for the one who asked. */
public final class Refusal extends Failure {
  private final int status;

  public Refusal(int status, String message) {
    super(message);
    this.status = status;
  }

  public static Refusal badRequest(String message) {
    return new Refusal(400, message);
  }

  public static Refusal notFound(String message) {
    return new Refusal(404, message);
  }

  /** Runs {@code parsing} of a request's part, whose failure is the caller's fault. */
  public static <T> T unless(Supplier<T> parsing) {
    try {
      return parsing.get();
    } catch (Failure e) {
      throw e instanceof Refusal ? e : badRequest(Failure.reason(e));
    }
  }

  public int status() {
    return status;
  }
}
