package jobstats.insight.advice;

import jobstats.core.text.Figures;

/** Of one user's recent jobs that would have been advised a shorter limit, how many ran longer. */
public record Kills(long killed, long advised) {
  public static final Kills NONE = new Kills(0, 0);

  /** The aim is at most 5%, and a user's first kills come before any record of them. */
  private static final double MOST = 0.04;

  boolean holdAdviceBack() {
    return (double) killed > MOST * (double) advised;
  }

  String words() {
    return "Advice on time is held back: in the last %s days, it would have killed %s of the %s of this user that it applied to."
        .formatted(TrackRecord.SPAN.toDays(), killed, Figures.count(advised, "job"));
  }
}
