package jobstats.web.api;

/** The operations on jobs. */
public final class JobApi {
  public static final Operation LIST = new Operation("Lists jobs");
  public static final Operation JOB = new Operation("One job");
  public static final Operation SERIES = new Operation("A job's plots");
  public static final Operation WAITING = new Operation("Why a job waits");
  public static final Operation COMPARE = new Operation("A run beside others");
  public static final Operation BUNDLE = new Operation("A job's energy bundle");
  public static final Operation TAGS = new Operation("Marks a phase");
  public static final Operation TOP = new Operation("What running jobs do now");

  private JobApi() {}
}
