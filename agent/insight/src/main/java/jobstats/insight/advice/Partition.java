package jobstats.insight.advice;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import jobstats.core.job.HostList;
import jobstats.core.job.SlurmAmount;
import jobstats.core.slurm.Scontrol;
import jobstats.insight.script.BatchScript;

/** A partition, by the fields of {@code scontrol show partition}. */
record Partition(Map<String, String> fields) {
  static List<Partition> parse(String output) {
    return output
        .lines()
        .filter(line -> line.startsWith("PartitionName="))
        .map(line -> new Partition(Scontrol.fields(line)))
        .toList();
  }

  String name() {
    return get("PartitionName");
  }

  String qos() {
    return get("QoS");
  }

  List<String> nodes() {
    return HostList.expand(get("Nodes"));
  }

  long maxSeconds() {
    return BatchScript.timeLimit(get("MaxTime")).map(Duration::toSeconds).orElse(Long.MAX_VALUE);
  }

  double maxBytesPerNode() {
    return bytes("MaxMemPerNode");
  }

  /** Slurm gives a job that asks for more per core more cores. */
  double maxBytesPerCpu() {
    return bytes("MaxMemPerCPU");
  }

  boolean givesWholeNodes() {
    return get("OverSubscribe").equals("EXCLUSIVE");
  }

  /** Whether it surely takes the job. One that admits only some groups may not. */
  boolean admits(String account, String qos, int nodes) {
    return get("State").equals("UP")
        && get("AllowGroups").equals("ALL")
        && !get("RootOnly").equals("YES")
        && !get("ReqResv").equals("YES")
        && !get("Hidden").equals("YES")
        && allows("Accounts", account)
        && allows("Qos", qos)
        && nodes >= SlurmAmount.count(get("MinNodes")).orElse(0)
        && nodes <= SlurmAmount.count(get("MaxNodes")).orElse(nodes);
  }

  private boolean allows(String kind, String name) {
    List<String> allowed = List.of(fields.getOrDefault("Allow" + kind, "ALL").split(",", -1));
    return (allowed.contains("ALL") || allowed.contains(name))
        && (name.isEmpty() || !List.of(get("Deny" + kind).split(",", -1)).contains(name));
  }

  private double bytes(String key) {
    return SlurmAmount.bytes(get(key), SlurmAmount.MEBIBYTE).orElse(Double.MAX_VALUE);
  }

  private String get(String key) {
    return fields.getOrDefault(key, "");
  }
}
