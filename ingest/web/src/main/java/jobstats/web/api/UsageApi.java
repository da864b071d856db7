package jobstats.web.api;

/** The operations on usage. */
public final class UsageApi {
  public static final Operation USAGE = new Operation("A period's usage");
  public static final Operation CAPACITY = new Operation("Capacity by month");
  public static final Operation SUMS = new Operation("The command's sums");
  public static final Operation REPORT = new Operation("The HTML report");
  public static final Operation EXPORT = new Operation("The index as Parquet");
  public static final Operation WAITS = new Operation("How long like jobs waited");
  public static final Operation WORKFLOWS = new Operation("Advice for a workflow's tasks");
  public static final Operation NODES = new Operation("Slow or failing nodes");

  private UsageApi() {}
}
