package jobstats.core.prometheus;

import jobstats.core.fault.Failure;

/** A query that gave no usable answer. */
public final class QueryFailure extends Failure {
  /** What may help. */
  public enum Remedy {
    SMALLER_QUERY,
    RETRY,
    NONE
  }

  private final Remedy remedy;

  public QueryFailure(Remedy remedy, String message) {
    super(message);
    this.remedy = remedy;
  }

  public Remedy remedy() {
    return remedy;
  }
}
