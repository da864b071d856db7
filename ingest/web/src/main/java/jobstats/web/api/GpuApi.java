package jobstats.web.api;

/** The operations on GPUs. */
public final class GpuApi {
  public static final Operation LIST = new Operation("Every specification");
  public static final Operation ONE = new Operation("One specification");
  public static final Operation OF_NODE = new Operation("A node's GPU");

  private GpuApi() {}
}
