package jobstats.web.fault;

import jobstats.core.fault.Failure;
import jobstats.core.process.Command;
import jobstats.core.prometheus.QueryFailure;

/** A passing fault of the server, in words that name nothing of the site's set-up. */
public final class Outage extends Failure {
  public Outage(String message) {
    super(message);
  }

  /** Callers tell the kinds of a database's fault by {@code cause}. */
  Outage(String message, Throwable cause) {
    super(message, cause);
  }

  /**
   * What a user is told of {@code fault}. Any other message can hold an address, a key of the
   * configuration or the path of a secret, and is for the log alone.
   */
  public static String words(Throwable fault) {
    return switch (fault) {
      // The server's queries all pass through DiscreetMetrics.
      case Refusal _, Outage _, QueryFailure _ -> Failure.reason(fault);
      case Command.Failed _ -> "Slurm does not answer just now.";
      default -> "the server has a fault, which is in its log.";
    };
  }
}
