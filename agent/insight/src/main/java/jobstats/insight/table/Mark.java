package jobstats.insight.table;

/** What stands before a figure that is not whole and measured. */
public enum Mark {
  NONE("", ""),
  ESTIMATE("~", "≈ "),
  LOWER_BOUND(">", "> ");

  public static final String TABLE_LEGEND =
      "~ marks an estimate from the hardware's ratings, and > a sum that lacks a part.";
  public static final String PAGE_LEGEND = "≈ marks an estimate, and > a sum that lacks a part.";

  public final String inTables;
  public final String onPages;

  Mark(String inTables, String onPages) {
    this.inTables = inTables;
    this.onPages = onPages;
  }

  public static Mark atLeast(boolean mayBeMore) {
    return mayBeMore ? LOWER_BOUND : NONE;
  }
}
