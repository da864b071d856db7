package jobstats.insight.usage;

/** The groups that a job belongs to. {@code gpuModel} is empty for a job without a GPU. */
public record Membership(
    String user, String account, String partition, String qos, String gpuModel) {}
