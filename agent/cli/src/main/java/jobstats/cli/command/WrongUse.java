package jobstats.cli.command;

import java.util.function.Supplier;
import jobstats.core.fault.Failure;

/** A command line that makes no sense; the exit status is 2. */
public final class WrongUse extends Failure {
  public WrongUse(String message) {
    super(message);
  }

  /** Runs {@code parsing} of an argument, whose failure is the caller's wrong use. */
  public static <T> T unless(Supplier<T> parsing) {
    try {
      return parsing.get();
    } catch (Failure e) {
      throw new WrongUse(Failure.reason(e));
    }
  }
}
