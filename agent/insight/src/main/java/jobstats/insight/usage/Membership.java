package jobstats.insight.usage;

/** The groups that a job belongs to. {@code gpuModel} is empty for a job without a GPU. */
public record Membership(
    String cluster, String user, String account, String partition, String qos, String gpuModel) {
  Membership ofUser(String name) {
    return new Membership(cluster, name, account, partition, qos, gpuModel);
  }
}
